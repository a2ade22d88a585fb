"""The installed command, and a real server for it to talk to."""

import json
import os
import pty
import select
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import httpx2

from testing.cli_forks import run_forked
from testing.sshd import free_port
from testing.waiting import eventually

COMMAND = Path(sys.executable).with_name("pmemdash")
_DESCRIPTORS = 64
_TIMEOUT_S = 150


def with_few_descriptors(limit, *command):
    return ["sh", "-c", f'ulimit -Sn {limit} && exec "$@"', "sh", *map(str, command)]


class Server:
    def __init__(self, settings):
        self.settings, self.port = settings, free_port()
        self.url = f"http://127.0.0.1:{self.port}"

    def start(self):
        command = with_few_descriptors(128, sys.executable, "-m", "pmemdash.serving", "--port", self.port)
        self.process = subprocess.Popen(command, env=os.environ | self.settings)
        with httpx2.Client(trust_env=False) as http:
            eventually(lambda: self._answers(http), 180, "the server's start")

    def _answers(self, http):
        assert self.process.poll() is None
        with suppress(httpx2.TransportError):
            return http.get(f"{self.url}/healthz").is_success

    def stop(self):
        self.process.kill()
        self.process.wait()


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    def expecting(self, status):
        assert self.status == status, f"{self.out}\n{self.err}"
        assert "Traceback" not in self.err
        return self

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def words(self):
        return " ".join(self.out.split())


class Cli:
    """Each call names the exit status that it expects."""

    def __init__(self, folder):
        self.folder, self.started = folder, []
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("PMEMDASH_")}
        self.env["PMEMDASH_DATA_DIR"] = str(folder / "data")

    def start(self, *arguments, env=None, **streams):
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | streams
        process = subprocess.Popen(
            with_few_descriptors(_DESCRIPTORS, COMMAND, *arguments),
            env=self.env | (env or {}),
            cwd=self.folder,
            text=True,
            start_new_session=True,
            **streams,
        )
        self.started.append(process)
        return process

    def finish(self, process, status=0, input=""):
        out, err = process.communicate(input, timeout=_TIMEOUT_S)
        return Outcome(process.returncode, out, err).expecting(status)

    def __call__(self, *arguments, status=0, env=None, input=""):
        """It is a fork, unless it has input, or a variable that Python may read at its start."""
        if input or not all(name.startswith("PMEMDASH_") for name in env or {}):
            return self.finish(self.start(*arguments, env=env), status, input)
        ended = run_forked([COMMAND, *arguments], self.env | (env or {}), self.folder, _DESCRIPTORS, _TIMEOUT_S)
        return Outcome(*ended).expecting(status)

    def json(self, *arguments, **options):
        return self(*arguments, "--json", **options).json

    def on_terminal(self, *arguments, answers=(), columns=100, status=0):
        """All that the terminal showed. `answers` are pairs of a question's end and what to type."""
        ours, theirs = pty.openpty()
        env = {"COLUMNS": str(columns), "TERM": "xterm", "NO_COLOR": "1"}
        process = self.start(*arguments, env=env, stdin=theirs, stdout=theirs, stderr=theirs)
        os.close(theirs)
        shown, answers, answered_at = b"", list(answers), 0
        with os.fdopen(ours, "r+b", buffering=0) as terminal, suppress(OSError):  # Linux ends a terminal with EIO
            while select.select([terminal], [], [], 60)[0] and (chunk := terminal.read(65536)):
                shown += chunk
                if answers and answers[0][0].encode() in shown[answered_at:]:
                    answered_at = len(shown)
                    terminal.write(answers.pop(0)[1].encode() + b"\n")
        assert process.wait(60) == status, shown.decode()
        assert not answers
        return shown.decode()
