"""Runs this package's shell scripts on a target. They travel on standard input, so nothing is installed there."""

from functools import cache
from importlib.resources import files

from pmemdash_workers.errors import HostError
from pmemdash_workers.transports.base import Completed, Transport, as_text

TIMEOUT_S = 30
_REPORTING = ("probe", "contents", "storage")


@cache
def source(name: str) -> str:
    parts = ("common", "survey", name) if name in _REPORTING else ("common", name)
    script = "\n".join(files(__package__).joinpath(f"{part}.sh").read_text() for part in parts)
    # The braces make the shell read all of it before it runs any, so a cut connection cannot run half a line.
    return f"{{\n{script}\n}}\n"


def require_success(completed: Completed, doing: str) -> Completed:
    if completed.status != 0:
        raise HostError(
            "command_failed",
            f"Could not {doing} (exit status {completed.status}).",
            "Check free space and permissions in the volume and in the host's work folder.",
            completed.stderr.strip()[-2000:],
        )
    return completed


def run_script(transport: Transport, name: str, *args: str, doing: str, timeout_s: float = TIMEOUT_S) -> str:
    completed = transport.run(("sh", "-s", "--", *args), stdin=source(name).encode(), timeout_s=timeout_s)
    return as_text(require_success(completed, doing).stdout)
