"""Finds PostgreSQL, Redis, fio and sysstat: the system's if it has them, else conda-forge's.

PMEMDASH_TOOLS=conda passes over the system's, and PMEMDASH_TOOLS=system never downloads.
"""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from pmemdash.embedded.errors import StartError
from pmemdash.embedded.processes import Program, Supervisor

OLDEST_POSTGRES = 15
DOWNLOADED_POSTGRES = 17
COMPLETE_MARKER = ".complete"
BENCHMARK_TOOLS = {"fio": ["fio"], "sysstat": ["iostat", "mpstat"]}


class Tools:
    """Without a supervisor it only looks, and downloads nothing."""

    def __init__(self, supervisor: Supervisor | None, announce: Callable[[str], None] = lambda _: None) -> None:
        self._supervisor = supervisor
        self._announce = announce
        self._source = os.environ.get("PMEMDASH_TOOLS") or "auto"
        if self._source not in ("auto", "system", "conda"):
            raise StartError(f"PMEMDASH_TOOLS is {self._source!r}. Set it to auto, system or conda.")

    def postgres_dir(self, major: int | None) -> Path:
        """The folder of `postgres` and `initdb`: of this major version, or of any that is new enough."""
        if self._source != "conda":
            for folder in _system_postgres_dirs():
                found = _postgres_major(folder)
                if found == major or (major is None and found >= OLDEST_POSTGRES):
                    return folder
        wanted = major or DOWNLOADED_POSTGRES
        return self._download(
            f"postgresql-{wanted}", f"postgresql {wanted}.*", f"postgresql-{major}" if major else "postgresql"
        )

    def redis_server(self) -> Path:
        found = self._which("redis-server") or self._which("valkey-server")
        return found or self._download("redis-server", "redis-server >=7", "redis-server") / "redis-server"

    def benchmark_dir(self, package: str, *programs: str) -> Path | None:
        """The folder to put on PATH for these programs, or None if the system has them."""
        return None if all(map(self._which, programs)) else self._download(package, package, package)

    def _which(self, program: str) -> Path | None:
        found = None if self._source == "conda" else shutil.which(program)
        return Path(found).absolute() if found else None

    def _download(self, name: str, spec: str, system_package: str) -> Path:
        advice = f"Install the system package {system_package}, then start again."
        if self._source == "system":
            raise StartError(f"{name} is not installed, and PMEMDASH_TOOLS=system forbids a download. {advice}")
        prefix = tools_dir() / name
        if not (prefix / COMPLETE_MARKER).exists():
            if self._supervisor is None:
                raise StartError(f"{name} is not installed. Install {system_package}, or let `up` download it.")
            self._announce(f"Downloading {name} from conda-forge")
            try:
                self._supervisor.run(
                    Program("download", [sys.executable, "-m", "pmemdash.embedded.conda", prefix, spec])
                )
            except StartError as error:
                raise StartError(f"Cannot get {name} from conda-forge: {error}\n{advice}") from error
        return prefix / "bin"


def tools_dir() -> Path:
    if chosen := os.environ.get("PMEMDASH_TOOLS_DIR"):
        return Path(chosen).expanduser().absolute()
    if os.geteuid() == 0:  # PostgreSQL then runs as another user, who cannot enter root's home
        return Path("/var/cache/pmemdash")
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "pmemdash"


def _system_postgres_dirs() -> list[Path]:
    """Where Debian and the PostgreSQL project's RPMs install, the newest first, then PATH."""
    servers = [*Path("/usr/lib/postgresql").glob("*/bin/postgres"), *Path("/usr").glob("pgsql-*/bin/postgres")]
    servers.sort(reverse=True)
    if on_path := shutil.which("postgres"):
        servers.append(Path(on_path).resolve())
    return [server.parent for server in servers if server.with_name("initdb").exists()]


def _postgres_major(folder: Path) -> int:
    """0 for a server that does not run."""
    try:
        answer = subprocess.run([folder / "postgres", "--version"], capture_output=True, text=True, timeout=30)
    except (OSError, subprocess.TimeoutExpired):
        return 0
    match = re.search(r"\(PostgreSQL\) (\d+)", answer.stdout)
    return int(match[1]) if match else 0
