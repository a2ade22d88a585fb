"""Installs one conda-forge package: `python -m pmemdash.embedded.conda PREFIX SPEC`.

It is a process of its own so that a download can be interrupted, and so that the solver's memory is given back.
"""

import asyncio
import fcntl
import os
import sys
from pathlib import Path

import httpx2
from rattler import Channel, Gateway, VirtualPackage, install, solve
from rattler.exceptions import GatewayError, InstallerError, SolverError

from pmemdash.embedded.tools import COMPLETE_MARKER

_PATIENCE_S = 10


def _channel() -> str:
    return os.environ.get("PMEMDASH_CONDA_CHANNEL") or "conda-forge"


def _is_silent(channel: str) -> bool:
    """Behind a firewall that drops packets, py-rattler waits on and on. Other trouble it reports itself."""
    try:
        httpx2.head(Channel(channel).base_url, timeout=_PATIENCE_S)
    except httpx2.HTTPError as error:
        return isinstance(error, httpx2.TimeoutException)
    return False


async def _install(prefix: Path, spec: str) -> None:
    cache = prefix.parent / "downloads"
    records = await solve(
        [_channel()],
        [spec],
        gateway=Gateway(cache_dir=cache / "index"),
        virtual_packages=VirtualPackage.detect(),
    )
    await install(records, target_prefix=prefix, cache_dir=cache / "packages", show_progress=False)


def main(prefix: Path, spec: str) -> int:
    os.umask(0o022)  # the user that PostgreSQL runs as must be able to read it
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with (prefix.parent / f"{prefix.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if (prefix / COMPLETE_MARKER).exists():
            return 0
        if _is_silent(_channel()):
            sys.stderr.write(f"The channel did not answer within {_PATIENCE_S} s.\n")
            return 1
        try:
            asyncio.run(_install(prefix, spec))
        except (GatewayError, InstallerError, SolverError) as error:
            sys.stderr.write(f"{error}\n")
            return 1
        (prefix / COMPLETE_MARKER).touch()
    return 0


if __name__ == "__main__":
    # py-rattler's threads sometimes crash an interpreter that is shutting down, so skip the shutdown.
    os._exit(main(Path(sys.argv[1]), sys.argv[2]))
