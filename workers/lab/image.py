"""The guests' kernel and disk. They are built once for each version of build-image.sh."""

import hashlib
import shutil
from pathlib import Path

from workers.lab import packages
from workers.lab.shell import locked, run, say

CACHE = Path("/var/cache/pmemdash-lab")
_RECIPE = Path(__file__).with_name("build-image.sh")


def build() -> Path:
    """The folder with vmlinux, initrd and root.img."""
    image = CACHE / f"guest-{hashlib.sha256(_RECIPE.read_bytes()).hexdigest()[:12]}"
    if image.exists():
        return image
    with locked(CACHE):
        if not image.exists():
            say("Building the guest image, which takes a minute or two")
            draft = CACHE / "draft"
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            archive = packages.find_archive()
            mirror = [archive.uri] if archive.distribution == "debian" else []  # else mmdebstrap's own choice
            # With mounts of its own, a build that is cut short leaves no /dev or /proc inside the draft.
            run("unshare", "--mount", "--pid", "--kill-child", "--mount-proc", _RECIPE, *mirror, cwd=draft)
            draft.rename(image)
    return image
