"""The parameters that would repeat a result that fio gave elsewhere."""

from collections.abc import Collection, Sequence
from typing import Any

from pydantic import ValidationError

from pmemdash.metrics.labels import Labels
from pmemdash.workloads.fio.params import FioParams

_PARAMS = {"threads": "numjobs", "engine": "ioengine"} | {
    name: name
    for name in ("rw", "rwmixread", "bs", "size", "iodepth", "direct", "sync", "runtime", "ramp_time", "cpus_allowed")
}
_SELDOM_GIVEN = ("rwmixread", "cpus_allowed")


def params_from_labels(trials: Sequence[Labels], case_keys: Collection[str]) -> tuple[dict[str, Any], list[str]]:
    """Also returns a sentence for each thing that is not carried over."""
    params, notes, unsaid = {}, [], []
    for key, name in _PARAMS.items():
        values = {labels.get(key) for labels in trials}
        if len(values) > 1:
            notes.append(
                f"Its trials differ in {key}: {', '.join(sorted(one or 'unset' for one in values))}. Choose one."
            )
        elif (value := values.pop()) is None:
            unsaid += [] if key in _SELDOM_GIVEN else [name]
        else:
            try:
                params[name] = getattr(FioParams.model_validate({name: value}), name)
            except ValidationError:
                notes.append(f"{key}={value} cannot be launched, so {name} takes its default.")
    if unsaid:
        notes.append(f"Its files do not give {', '.join(unsaid)}. The defaults apply.")
    others = set(case_keys) - _PARAMS.keys() - {"workload"}
    if options := sorted({f"{key}={labels[key]}" for labels in trials for key in others & labels.keys()}):
        notes.append(f"There is no parameter for {', '.join(options)}. Launch its own job file for that.")
    return params, notes
