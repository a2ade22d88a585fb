"""Builds the simulator, once for each version of its source."""

import hashlib
import re
import shutil
import sys
from pathlib import Path

from pmemdash.embedded.tools import tools_dir
from workers.lab.shell import locked, run

_SOURCE = Path(__file__).parent
_OLDEST_GO = (1, 25)


def program() -> Path:
    sources = sorted([*_SOURCE.glob("*.go"), *_SOURCE.glob("go.*")])
    version = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]
    built = tools_dir() / "vsphere-simulator" / version
    with locked(built.parent):
        if not built.exists():
            partial = built.with_suffix(".new")
            run(_go(), "build", "-trimpath", "-buildvcs=false", "-o", partial, env={"CGO_ENABLED": "0"}, cwd=_SOURCE)
            partial.rename(built)
    return built


def _go() -> Path:
    if found := shutil.which("go"):
        version = re.search(r"go(\d+)\.(\d+)", run(found, "version", cwd=Path("/")))
        if version and (int(version[1]), int(version[2])) >= _OLDEST_GO:
            return Path(found)
    prefix = tools_dir() / "go"
    run(sys.executable, "-m", "pmemdash.embedded.conda", prefix, "go-nocgo >={}.{}".format(*_OLDEST_GO))
    return prefix / "bin" / "go"


if __name__ == "__main__":
    program()
