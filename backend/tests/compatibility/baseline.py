"""`make baseline`: makes today's interfaces the promised ones."""

import argparse
import json
import sys
from pathlib import Path

from backend.tests.compatibility.breaks import breaks
from backend.tests.compatibility.documents import compact
from backend.tests.compatibility.interfaces import current
from pmemdash.app import create_app

FOLDER = Path(__file__).parent / "promised"


def promised(interface, folder=FOLDER):
    return json.loads((folder / f"{interface}.json").read_text(encoding="utf-8"))


def rewrite(documents, folder=FOLDER, force=False):
    """Returns what breaks. Then nothing is written, unless it is forced."""
    earlier = [name for name in documents if (folder / f"{name}.json").exists()]
    broken = [line for name in earlier for line in breaks(name, promised(name, folder), documents[name])]
    if force or not broken:
        for name, document in documents.items():
            (folder / f"{name}.json").write_text(compact(document) + "\n", encoding="utf-8")
    return broken


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--force", action="store_true", help="accept breaks, of what no release has had")
    force = parser.parse_args().force
    broken = rewrite(current(create_app()), force=force)
    sys.stderr.writelines(f"{line}\n" for line in broken)
    if broken and not force:
        sys.exit("Nothing was written. If no release has had what breaks, run: make baseline ARGS=--force")
