"""Puts the built front end and the migrations into the wheel."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BuildHook(BuildHookInterface):  # type: ignore[type-arg]
    _workspace: tempfile.TemporaryDirectory[str] | None = None

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # a checkout has both in place
            return
        root = Path(self.root)
        self._workspace = tempfile.TemporaryDirectory(prefix="pmemdash-build-")
        web = _build_front_end(root, Path(self._workspace.name))
        build_data["force_include"] |= {str(web): "pmemdash/web", str(root / "migrations"): "pmemdash/migrations"}

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if self._workspace:
            self._workspace.cleanup()


def _build_front_end(root: Path, workspace: Path) -> Path:
    """Build a copy, since `npm ci` would replace the checkout's node_modules."""
    frontend = shutil.copytree(root / "frontend", workspace / "frontend", ignore=shutil.ignore_patterns("node_modules"))
    for arguments in (["ci", "--omit=dev"], ["run", "build"]):
        subprocess.run([sys.executable, root / "scripts/npm.py", *arguments], cwd=frontend, check=True)
    web = workspace / "backend/pmemdash/web"
    if not (web / "index.html").is_file():
        raise RuntimeError("`npm run build` did not write backend/pmemdash/web/index.html")
    return web
