"""The fuzzer's seeds, mutator and oracle, without Atheris."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from backend.fuzz import mutation, oracle, seeds
from backend.fuzz.record import Record
from backend.fuzz.targets import TARGETS, as_input
from pmemdash.formats import registry
from pmemdash.metrics.records import Event, Series, TimeAxis


@pytest.fixture(scope="module")
def inputs():
    return seeds.seeds_by_target(seeds.fixtures())


@pytest.mark.parametrize("target", [*registry.FORMATS, "detection", "archives", "redaction", "plans"])
def test_each_target_has_seeds_that_pass_its_oracle(target, inputs):
    taken = [oracle.strictly(TARGETS[target], data) for data in inputs[target]]
    assert any(taken), "every seed is refused, so fuzzing would stay at the door"


def test_the_mutator_changes_inputs_and_keeps_many_readable(inputs):
    rng, seed = Random(1), inputs["pgbench"][0]
    changed = {mutation.mutate(seed, 32_000, rng, lambda data, _: data) for _ in range(40)} - {seed}
    assert sum(bool(TARGETS["pgbench"](data)) for data in changed) > 20


AXIS = TimeAxis(np.array([1.0, 2.0]), "elapsed")
LABELS = {"source": "mlc"}
FAULTS = {
    "KeyError": lambda parsed: parsed.facts["missing"],
    "RuntimeWarning": lambda parsed: np.array([1e308]) * 10,
    "not finite": lambda parsed: parsed.series.append(Series("iops", AXIS, np.ones(2), LABELS, resolution=np.inf)),
    "differ in length": lambda parsed: parsed.series.append(Series("iops", AXIS, np.ones(3), LABELS)),
    "cannot be stored": lambda parsed: parsed.events.append(Event("a\0", 1.0)),
}


@pytest.mark.parametrize("sign", FAULTS)
def test_the_oracle_notices_a_faulty_reader(sign, monkeypatch):
    faulty = replace(registry.FORMATS["mlc"], read=lambda _, parsed: FAULTS[sign](parsed))
    monkeypatch.setitem(registry.FORMATS, "mlc", faulty)
    with pytest.raises((oracle.Broken, KeyError, RuntimeWarning)) as raised:
        oracle.strictly(TARGETS["mlc"], as_input(b"text"))
    assert sign in oracle.place_of(raised.value)


def test_the_smallest_input_is_kept_for_each_place(tmp_path):
    record = Record(tmp_path)
    for place, data in (("here", b"long"), ("here", b"a"), ("here", b"longer"), ("there", b"b")):
        record.note(place, data, "details")
    assert {place: path.read_bytes() for path, place in record.places().items()} == {"here": b"a", "there": b"b"}
