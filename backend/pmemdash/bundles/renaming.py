"""What has another name once it is imported: runs, batches and perhaps machines."""

import re
import uuid
from collections import defaultdict

from pmemdash.bundles.reading import damaged
from pmemdash.core.database import Json

# "run 4" and "runs 4, 5 and 7", but not the count in "runs 4, 5 and 2 more", nor the file "run 4.json".
_RUNS = re.compile(r"\b[Rr]uns? \d{1,18}(?:(?:, | and )\d{1,18}\b(?! more))*\b(?![./]\w)")


class Renaming:
    def __init__(self, machine_suffix: str | None) -> None:
        self.run_ids: dict[uuid.UUID, uuid.UUID] = {}
        self.run_numbers: dict[str, str] = {}
        self.batches: dict[uuid.UUID, uuid.UUID] = defaultdict(uuid.uuid4)
        self.machines: set[str] = set()  # as they are called here
        self._suffix = machine_suffix or ""

    def machine(self, name: str) -> str:
        self.machines.add(name + self._suffix)
        return name + self._suffix

    def labels(self, labels: dict[str, str]) -> dict[str, str]:
        return labels | {"machine": self.machine(labels["machine"])} if "machine" in labels else labels

    def message(self, text: str) -> str:
        """An acknowledgement knows its finding by the message, which may name runs."""

        def renumbered(runs: re.Match[str]) -> str:
            return re.sub(r"\d+", lambda number: self.run_numbers.get(number[0], number[0]), runs[0])

        return _RUNS.sub(renumbered, text)

    def spec(self, title: str, spec: Json) -> Json:
        new = dict(spec)
        if "runs" in spec:
            ids = [self.run_ids.get(uuid.UUID(run_id)) for run_id in spec["runs"]]
            if None in ids:
                raise damaged(f"the figure “{title}” names a run that is not in it")
            new["runs"] = list(map(str, ids))
        if "picks" in spec:
            picks = (pick.partition(":") for pick in spec["picks"])
            new["picks"] = [f"{self.run_numbers[run]}:{leg}" for run, _, leg in picks if run in self.run_numbers]
        if spec.get("by") == "machine" and spec.get("baseline"):
            new["baseline"] = spec["baseline"] + self._suffix
        if wanted := spec.get("where", {}).get("machine"):
            renamed = wanted + self._suffix if isinstance(wanted, str) else [name + self._suffix for name in wanted]
            new["where"] = spec["where"] | {"machine": renamed}
        return new
