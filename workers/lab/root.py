"""Root does only what needs root. The instance is spoken to as the user it belongs to."""

import os
import pwd
import shutil
import subprocess
import sys
from pathlib import Path

from pmemdash.embedded.instance import find_instance
from workers.lab.shell import PROJECT, LabError


def call(*arguments: str) -> None:
    """Run one of this program's commands as root."""
    argv = [sys.executable, "-B", "-m", "workers.lab", *arguments]
    if os.geteuid() != 0:
        if not (sudo := shutil.which("sudo")):
            raise LabError("The lab needs root to make network namespaces, and there is no sudo. Run it as root.")
        argv.insert(0, sudo)
    if subprocess.run(argv, cwd=PROJECT).returncode:
        raise LabError(f"The lab's `{arguments[0]}` step, which needs root, failed. The reason is above.")


def look_for_callers_instance() -> None:
    """Under sudo, the home folder is root's, but the instance is usually the calling user's."""
    if "SUDO_UID" in os.environ and "PMEMDASH_DATA_DIR" not in os.environ:
        theirs = Path(pwd.getpwuid(int(os.environ["SUDO_UID"])).pw_dir) / ".local/share/pmemdash"
        if find_instance(theirs):
            os.environ["PMEMDASH_DATA_DIR"] = str(theirs)
