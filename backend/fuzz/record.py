"""A target's folder: its corpus, its findings, and how much it has been fuzzed."""

import hashlib
import json
from pathlib import Path


class Record:
    def __init__(self, folder: Path) -> None:
        self.corpus, self.findings = folder / "corpus", folder / "findings"
        self.current = folder / "current"  # the input under test, in case the process dies of it
        self._totals = folder / "totals.json"
        self.corpus.mkdir(parents=True, exist_ok=True)
        self.findings.mkdir(exist_ok=True)

    def add_seed(self, data: bytes) -> None:
        (self.corpus / hashlib.sha1(data).hexdigest()).write_bytes(data)

    def totals(self) -> tuple[float, int]:
        """CPU seconds and executions, over all runs."""
        seconds, executions = json.loads(self._totals.read_text()) if self._totals.exists() else (0.0, 0)
        return seconds, executions

    def count(self, seconds: float, executions: int) -> None:
        before = self.totals()
        self._totals.write_text(json.dumps([before[0] + seconds, before[1] + executions]))

    def note(self, place: str, data: bytes, details: str) -> None:
        """Keep the smallest input for each place."""
        path = self.findings / f"{hashlib.sha1(place.encode()).hexdigest()[:10]}.input"
        if not path.exists() or len(data) < path.stat().st_size:
            path.with_suffix(".txt").write_text(f"{place}\n{details}", errors="backslashreplace")
            path.write_bytes(data)

    def forget(self, path: Path) -> None:
        """An input that no longer fails joins the corpus."""
        self.add_seed(path.read_bytes())
        path.unlink()
        path.with_suffix(".txt").unlink()

    def places(self) -> dict[Path, str]:
        inputs = sorted(self.findings.glob("*.input"))
        return {path: path.with_suffix(".txt").read_text().partition("\n")[0] for path in inputs}
