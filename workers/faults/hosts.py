"""A host: an sshd behind a relay. Its benchmarks keep a journal, which shows what ran without asking the product."""

import os
import shlex
import shutil
from collections import namedtuple
from contextlib import ExitStack, suppress

import psutil

from testing.sshd import Sshd
from workers.faults.relay import Relay

Entry = namedtuple("Entry", "run command event value")

_JOURNALLING = """#!/bin/sh
note() {{ echo "$PMEMDASH_COMMAND $1 ${{2:-0}}" >>{journal}; }}
if [ -n "$PMEMDASH_COMMAND" ]; then
    note start
    while sleep 0.3 && kill -0 $$ 2>/dev/null; do note alive; done &
fi
"""
_MARK = """
[ "$1" != aside ] || exit 0
echo test >data/file || exit 1
sleep "$1"
score=$(od -An -N3 -tu4 /dev/urandom | tr -d ' ')
echo "Score $score"
note score "$score"
"""
MARK = {
    "parameters": [{"name": "seconds", "type": "number", "default": 1}],
    "volume_roles": ["data"],
    "prepare": {"argv": ["fault-mark", "aside"]},
    "run": {"argv": ["fault-mark", "{seconds}"]},
    "cleanup": {"argv": ["fault-mark", "aside"]},
    "numbers": [{"metric": "score", "after": "Score"}],
}


class Host(ExitStack):
    """Its volume `scratch` is `folder`/volume, and its work folder is `folder`/work. `folder`/bin leads its PATH."""

    def __init__(self, name, folder, wrapper=()):
        super().__init__()
        self.name, self.folder = name, folder
        self.journal_path = folder / "journal"
        (folder / "bin").mkdir(parents=True)
        self.journal_path.touch()
        self.add_program("fault-mark", _MARK)
        self.add_program("fio", f'exec {shlex.quote(shutil.which("fio"))} "$@"\n')
        environment = f"SetEnv HOME={folder} PATH={folder / 'bin'}:/usr/local/bin:/usr/sbin:/sbin:{os.defpath}"
        self.callback(self._end_processes)
        self.sshd = self.enter_context(Sshd(folder / "sshd", [environment], wrapper))
        self.relay = self.enter_context(Relay(self.sshd.port))

    @property
    def login(self):
        return self.sshd.login | {"port": self.relay.port}

    @property
    def fingerprint(self):
        return self.sshd.fingerprint

    def add_program(self, name, script):
        """A shell script whose start and life are journalled."""
        path = self.folder / "bin" / name
        path.write_text(_JOURNALLING.format(journal=shlex.quote(str(self.journal_path))) + script)
        path.chmod(0o755)

    def journal(self):
        lines = [line.split() for line in self.journal_path.read_text().splitlines()]
        return [Entry(*tag.split(".", 1), event, float(value)) for tag, event, value in lines]

    def processes(self):
        """All that work in a run's folder, or did so before it was removed."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.cwd().startswith(f"{self.folder}/work/"):
                    found.append(process)
        return found

    def files(self):
        return [*self.folder.glob("volume/*"), *self.folder.glob("work/runs/*")]

    def _end_processes(self):
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                process.kill()
