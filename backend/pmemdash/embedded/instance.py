"""How a client finds the instance that `pmemdash up` runs. Imports only the standard library, to load quickly."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path

from pmemdash.embedded.files import write_private
from pmemdash.embedded.identity import ProcessId

_FILE_NAME = "instance.json"


@dataclass(frozen=True)
class Instance:
    url: str
    token: str = field(repr=False)
    settings: dict[str, str] = field(default_factory=dict, repr=False)
    """The PMEMDASH_* variables of its processes, for commands that go straight to its database."""


def default_data_dir() -> Path:
    if chosen := os.environ.get("PMEMDASH_DATA_DIR"):
        return Path(chosen).expanduser()
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "pmemdash"


def find_instance(data_dir: Path | None = None) -> Instance | None:
    """The instance running on this folder, if there is one and it is this user's."""
    try:
        record = json.loads(((data_dir or default_data_dir()) / _FILE_NAME).read_text())
        # After a crash another program may have the port, and it must not be sent the token.
        if ProcessId(**record["process"]).is_alive():
            return Instance(record["url"], record["token"], record["settings"])
    except (OSError, ValueError, KeyError, TypeError):
        pass
    return None


def publish_instance(data_dir: Path, instance: Instance) -> None:
    write_private(data_dir / _FILE_NAME, json.dumps(vars(instance) | {"process": vars(ProcessId.of(os.getpid()))}))


def withdraw_instance(data_dir: Path) -> None:
    (data_dir / _FILE_NAME).unlink(missing_ok=True)
