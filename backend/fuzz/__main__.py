"""Fuzz pmemdash's parsers. Exits with 1 while a finding stands."""

import argparse
import os
import sys
from pathlib import Path

import atheris

from backend.fuzz.record import Record


def main() -> int:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    parser = argparse.ArgumentParser(prog="make fuzz ARGS=", description=__doc__)
    parser.add_argument("targets", nargs="*", help="a format, detection, archives, redaction or plans; default: all")
    parser.add_argument("--seconds", type=float, default=60, help="of CPU for each target (default: 60)")
    parser.add_argument("--resume", action="store_true", help="count the seconds of earlier runs towards --seconds")
    parser.add_argument("--folder", type=Path, default=cache / "pmemdash-fuzz", help="for corpora and findings")
    options = parser.parse_args()

    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with atheris.instrument_imports(include=["pmemdash"]):
        from backend.fuzz.targets import TARGETS
    from backend.fuzz import engine, seeds
    from testing.samples import SAMPLES

    if unknown := set(options.targets) - set(TARGETS):
        parser.error(f"there is no target {min(unknown)}. Pick from: {', '.join(TARGETS)}")
    records = {name: Record(options.folder / name) for name in options.targets or TARGETS}
    if not all(any(record.corpus.iterdir()) for record in records.values()):
        for name, inputs in seeds.seeds_by_target([*seeds.fixtures(), *sorted(SAMPLES.glob("*/*"))]).items():
            for data in inputs if name in records else ():
                records[name].add_seed(data)

    _say(f"{'In all runs':<20}{'CPU seconds':>12}{'executions':>12}{'findings':>10}")
    for name, record in records.items():
        left = options.seconds - (record.totals()[0] if options.resume else 0)
        if left > 0 or record.places():
            engine.fuzz(TARGETS[name], record, max(left, 0))
        seconds, executions = record.totals()
        _say(f"{name:<20}{seconds:>12.0f}{executions:>12}{len(record.places()):>10}")
    found = sorted((place, path) for record in records.values() for path, place in record.places().items())
    for index, (place, path) in enumerate(found):
        if not index or place != found[index - 1][0]:
            _say(f"\n{place}")
        _say(f"  {path.with_suffix('.txt')}")
    return 1 if found else 0


def _say(line: str) -> None:
    print(line, flush=True)  # noqa: T201


sys.exit(main())
