"""The checks of what `pmemdash up` needs here: its data folder and its programs."""

import os
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from rich.filesize import decimal

from pmemdash.cli.checkups.verdicts import Result
from pmemdash.embedded.errors import StartError
from pmemdash.embedded.folder import KEY_FILE
from pmemdash.embedded.postgres import cluster_major
from pmemdash.embedded.tools import BENCHMARK_TOOLS, Tools

_FULL_BYTES = 100 * 10**6
_LOW_BYTES = 2 * 10**9


def check_data_folder(folder: Path) -> list[Result]:
    if not os.path.lexists(folder):
        return [Result("data_folder", "skipped", f"There is no {folder} yet. `pmemdash up` makes it.")]
    if not (folder.is_dir() and os.access(folder, os.R_OK | os.W_OK | os.X_OK)):
        advice = "Run pmemdash as its owner, or name another with PMEMDASH_DATA_DIR."
        return [Result("data_folder", "failed", f"{folder} is not a folder that this user may write.", advice)]
    found, key = [], folder / KEY_FILE
    key_is_elsewhere = os.environ.get("PMEMDASH_SECRET_KEY") or os.environ.get("PMEMDASH_SECRET_KEY_FILE")
    if (folder / "postgres").exists() and not key.exists() and not key_is_elsewhere:
        advice = "Put it back, or set PMEMDASH_SECRET_KEY to the key that was in use."
        found.append(Result("data_folder", "failed", f"{key} is missing.", advice))
    if key.exists() and key.stat().st_mode & 0o077:
        found.append(Result("data_folder", "warning", f"Others may read {key}.", f"Run `chmod 600 {key}`."))
    return [*found, _judge_space(folder)]


def _judge_space(folder: Path) -> Result:
    cluster = folder / "postgres"  # it may be a disk of its own
    free_bytes = shutil.disk_usage(cluster if cluster.exists() else folder).free
    message = f"{folder} has {decimal(free_bytes)} free."
    if free_bytes >= _LOW_BYTES:
        return Result("data_folder", "ok", message)
    advice = "Make room on that disk. While it is full, no result can be stored."
    return Result("data_folder", "failed" if free_bytes < _FULL_BYTES else "warning", message, advice)


def check_tools(folder: Path) -> list[Result]:
    try:
        tools = Tools(None)
    except StartError as error:
        return [Result("tools", "failed", str(error), "Correct it, then start pmemdash again.")]
    searches: dict[str, Callable[[], object]] = {
        "postgresql": lambda: tools.postgres_dir(cluster_major(folder)),
        "redis-server": tools.redis_server,
    }
    for package, programs in BENCHMARK_TOOLS.items():
        searches[package] = partial(tools.benchmark_dir, package, *programs)
    found = []
    for package, search in searches.items():
        try:
            search()
        except StartError as error:
            message, _, advice = str(error).partition(". ")
            found.append(Result("tools", "warning", f"{message}.", advice or f"Install the package {package}."))
    return found or [Result("tools", "ok", f"Found {', '.join(searches)}.")]
