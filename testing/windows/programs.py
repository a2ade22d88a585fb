"""Stand-ins for Windows' programs: `programs.py NAME ARGUMENT...`. Each fails on arguments that it does not expect."""

import json
import os
import sys
import time
from contextlib import suppress
from pathlib import Path

MACHINE = json.loads(Path(os.environ["SystemRoot"], "machine.json").read_text())  # noqa: SIM112
USER = "S-1-5-21-1-2-3-1001"


def say(text):
    sys.stdout.buffer.write(text.replace("\n", "\r\n").encode("cp850"))
    sys.stdout.flush()


def whoami(*arguments):
    assert arguments == ("/user", "/fo", "csv", "/nh")
    say(f'"win\\bench","{USER}"\n')


def icacls(path, *arguments):
    grants = [f"*{sid}:(OI)(CI)F" for sid in (USER, "S-1-5-18", "S-1-5-32-544")]
    assert arguments == ("/inheritance:r", "/grant:r", *grants, "/L")
    Path(path).chmod(0o700)


def taskkill(option, pid, *arguments):
    import psutil

    assert (option, *arguments) == ("/PID", "/T", "/F")
    root = psutil.Process(int(pid))
    for process in [root, *root.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def powercfg(*arguments):
    assert arguments == ("/getactivescheme",)
    say("Power Scheme GUID: 8c5e7fda-e8bf-4a96-9a85-a6e23a8c635c  (High performance)\n")


def fsutil(*arguments):
    assert arguments == ("fsinfo", "volumeinfo", "F:")
    say(MACHINE["volumeinfo"])


def typeperf(*arguments):
    """Written from its documentation. Each counter has a constant value, and rows come faster than asked."""
    counters = MACHINE["counters"]
    if arguments[0] == "-q":
        listed = [path for path in counters if path.split("\\")[1].removesuffix("(*)") == arguments[1]]
        say("".join(f"{path}\n" for path in listed) or "Fehler: Das angegebene Objekt wurde nicht gefunden.\n")
        return
    assert arguments[:2] == ("-si", "1")
    values = [counters[path.replace("(_Total)", "(*)")] for path in arguments[2:]]
    headings = (path.replace("(*)", "(tpcc)" if "SQL" in path else "(1 F:)") for path in arguments[2:])
    say('\n"(PDH-CSV 4.0)"' + "".join(f',"\\\\WIN{heading}"' for heading in headings) + "\n")
    while True:
        now = time.time()
        stamp = time.strftime("%m/%d/%Y %H:%M:%S", time.localtime(now)) + f".{int(now % 1 * 1000):03}"
        say(f'"{stamp}"' + "".join(f',"{value:.6f}"' for value in values) + "\n")
        time.sleep(0.25)


def fio(*arguments):
    """Insists on a job that fio for Windows would take, and has the real fio run it with an engine of Linux."""
    if arguments == ("--enghelp",):
        say("Available IO engines:\n\twindowsaio\n\tsync\n\tpsync\n\tmmap\n")
        return
    if arguments != ("--version",):
        lines = Path(arguments[-1]).read_text().splitlines()
        assert {"thread", "thread=1"} & set(lines), lines
        assert {"ioengine=windowsaio", "ioengine=psync", "ioengine=sync"} & set(lines), lines
        job = Path(".pmemdash", "for-linux.fio")
        # Only on Linux does fio look at the link itself.
        job.write_text("\n".join([*lines, ""]).replace("windowsaio", "libaio").replace("=data\n", "=data/\n"))
        arguments = (*arguments[:-1], job)
    os.execv(MACHINE["fio"], ["fio", *arguments])


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
