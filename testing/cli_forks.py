"""Runs the installed command in forks of a process that has imported it, since imports are most of a call.

As a program, this is that process: it reads a request on each line, and answers with the fork's pid and exit status.
"""

import atexit
import gc
import json
import os
import resource
import runpy
import select
import signal
import subprocess
import sys
import tempfile
from functools import cache
from importlib import import_module
from pathlib import Path

_SHARED = ("pmemdash.cli.main", "pmemdash.cli.api", "httpcore2")


@cache
def _parent():
    process = subprocess.Popen(
        [sys.executable, "-P", __file__], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    )
    atexit.register(process.communicate)
    return process


def run_forked(argv, env, cwd, descriptors, timeout_s):
    """The exit status, the output and the errors. Its input is empty."""
    parent = _parent()
    with tempfile.NamedTemporaryFile() as out, tempfile.NamedTemporaryFile() as err:
        request = [[str(word) for word in argv], env, str(cwd), descriptors, out.name, err.name]
        parent.stdin.write(json.dumps(request, default=os.fspath).encode() + b"\n")
        pid, ended = int(parent.stdout.readline()), False
        try:
            ended = select.select([parent.stdout], [], [], timeout_s)[0]
        finally:
            if not ended:
                os.kill(pid, signal.SIGKILL)
            status = int(parent.stdout.readline())
        assert ended, f"{argv} did not end in {timeout_s} s"
        return status, Path(out.name).read_text(), Path(err.name).read_text()


def _fork_for_each_request():
    """Returns only in a fork, with its request."""
    with open(0, closefd=False) as requests:
        for line in requests:
            if (pid := os.fork()) == 0:
                return json.loads(line)
            os.write(1, b"%d\n" % pid)
            os.write(1, b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
    sys.exit()


def _become(argv, env, cwd, descriptors, out, err):
    os.setsid()
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    for fd, (path, mode) in enumerate([(os.devnull, "r"), (out, "w"), (err, "w")]):
        with Path(path).open(mode) as file:
            os.dup2(file.fileno(), fd)
    resource.setrlimit(resource.RLIMIT_NOFILE, (descriptors, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    sys.argv[:] = argv
    runpy.run_path(argv[0], run_name="__main__")


if __name__ == "__main__":
    for name in _SHARED:
        import_module(name)
    gc.freeze()
    _become(*_fork_for_each_request())
