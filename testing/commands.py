"""Runs a recipe's commands in a folder of this machine, with no worker."""

import os
import subprocess
from contextlib import ExitStack

from pmemdash.formats.registry import parse


class Folder(ExitStack):
    """A run's folder. Leaving it ends the background commands that are left."""

    def __init__(self, path):
        super().__init__()
        self.path = path
        self.background = {}
        for name in (".pmemdash", "data"):
            (path / name).mkdir(exist_ok=True)

    def start(self, command):
        secrets = {f".pmemdash/{name}": text for name, text in command.secret_files.items()}
        for name, text in {**command.files, **secrets}.items():
            (self.path / name).write_text(text)
        out, err = (self.enter_context((self.path / f"{command.name}.{end}").open("w")) for end in ("out", "err"))
        process = subprocess.Popen(command.argv, cwd=self.path, env=os.environ | command.env, stdout=out, stderr=err)
        self.callback(process.wait)
        self.callback(process.kill)
        return process

    def run(self, *commands):
        """What their result files hold."""
        for command in commands:
            process = self.start(command)
            if command.background:
                self.background[command.name] = process
            elif process.wait(60):
                raise CommandFailed(self.text(f"{command.name}.err"))
            for name in command.ends:
                self.background.pop(name).wait(60)
        return [self.read(path.name) for one in commands for glob in one.results for path in self.path.glob(glob)]

    def text(self, name):
        return (self.path / name).read_text()

    def read(self, name):
        with (self.path / name).open("rb") as file:
            return parse(file, name)


class CommandFailed(Exception):
    """With what it printed to standard error."""
