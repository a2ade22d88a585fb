"""Runs this package's shell scripts on a target. They travel on standard input, so nothing is installed there."""

from functools import cache
from importlib.resources import files

from pmemdash_workers.errors import HostError, HostUnreachable
from pmemdash_workers.transports.base import Completed, Transport, as_text

TIMEOUT_S = 30
_REPORTING = ("probe", "contents", "storage")
_KILLED = (129, 137, 143)  # as when the target shuts down
_NO_SPACE = ("No space left on device", "Disk quota exceeded")


@cache
def source(name: str) -> str:
    parts = ("common", "survey", name) if name in _REPORTING else ("common", name)
    script = "\n".join(files(__package__).joinpath(f"{part}.sh").read_text() for part in parts)
    # The braces make the shell read all of it before it runs any, so a cut connection cannot run half a line.
    return f"{{\n{script}\n}}\n"


def require_success(completed: Completed, doing: str) -> Completed:
    if completed.status == 0:
        return completed
    if completed.status in _KILLED:
        raise HostUnreachable(f"Could not {doing}: the script was killed on the target.")
    said = completed.stderr.strip()[-2000:]
    if any(words in said for words in _NO_SPACE):
        advice = "Free some space in the host's work folder and on the volume, then launch again."
        raise HostError("no_space", f"Could not {doing}: there is no space left.", advice, said)
    advice = "Check free space and permissions in the volume and in the host's work folder."
    raise HostError("command_failed", f"Could not {doing} (exit status {completed.status}).", advice, said)


def run_script(transport: Transport, name: str, *args: str, doing: str, timeout_s: float = TIMEOUT_S) -> str:
    completed = transport.run(("sh", "-s", "--", *args), stdin=source(name).encode(), timeout_s=timeout_s)
    return as_text(require_success(completed, doing).stdout)
