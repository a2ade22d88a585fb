"""Short ways to write down measurements, trials and questions."""

import itertools
import uuid
from fnmatch import fnmatchcase

from pmemdash.analysis.compare import compare
from pmemdash.analysis.inputs import Evidence, Question, Trial
from pmemdash.metrics.records import Measurement

_numbers = itertools.count(1)
_FIELDS = ("bound", "approximate", "weight", "histogram", "layer", "unit")


def row(value, metric="iops", source="fio", **more):
    fields = {name: more.pop(name) for name in _FIELDS if name in more}
    return Measurement(metric, value, {"source": source, **more}, **fields)


def disk(device, value, layer="whole", **more):
    return row(value, **{"source": "iostat", "device": device, "layer": layer, **more})


def with_roles(rows, *globs):
    """Tag rows as an upload's `--role GLOB=ROLE` does: the first match wins."""
    for one in rows:
        for glob, role in (text.split("=") for text in globs):
            if fnmatchcase(one.labels.get("device", ""), glob):
                one.labels["role"] = role
                break
    return rows


def trial(*rows, case_keys=(), warnings=(), **labels):
    labels = {key: str(value) for key, value in labels.items()}
    return Trial(uuid.uuid4(), uuid.uuid4(), next(_numbers), labels, list(rows), case_keys, warnings)


def trials(values, metric="iops", **labels):
    return [trial(row(value, metric), **labels) for value in values]


def ask(all_trials, metric="iops", by="platform", baseline="native", **more):
    return compare(Evidence(list(all_trials)), Question(metric, by, baseline, **more))


def by_storage(all_trials, metric="iops", **more):
    return ask(all_trials, metric, "storage", "nvme", **more)


def versus(values, baseline_values, metric="iops", **more):
    """KVM against native, in one case."""
    return ask(
        trials(values, metric, platform="kvm") + trials(baseline_values, metric, platform="native"), metric, **more
    )


def codes(comparison):
    """But for too_few_trials, since one trial a side is enough for most tests."""
    return [finding.code for finding in comparison.findings if finding.code != "too_few_trials"]


def ratios(cells, *labels):
    return {tuple(cell.labels.get(label) for label in labels): cell.ratio for cell in cells}
