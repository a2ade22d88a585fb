import io
import os
import subprocess

import pytest
from pydantic import ValidationError

from pmemdash.commands.service import workload_named
from pmemdash.formats.base import Hints, ParseError
from pmemdash.formats.registry import parse
from pmemdash.workloads.base import Placement
from pmemdash.workloads.custom_definition import CommandDefinition
from pmemdash.workloads.facts import VolumeUse
from pmemdash.workloads.registry import workload_of
from testing.waiting import ok

SCRIPT = 'printf "%s\\n" "$PARAM_NOTE" "$1" "$VOLUME_DATA" "Score : 1" "Score : $PARAM_TILES.5" "Wait= 1,200 ms"'
DEFINITION = {
    "parameters": [
        {"name": "tiles", "type": "integer", "default": 2, "minimum": 1},
        {"name": "note", "type": "text"},
        {"name": "mode", "type": "choice", "choices": ["1", "fast"], "default": "fast"},
    ],
    "volume_roles": ["data"],
    "run": {"argv": ["sh", "-c", SCRIPT, "sh", "{note}"], "deadline": "2h"},
    "numbers": [{"metric": "score", "after": "Score"}, {"metric": "latency_mean", "after": "Wait", "unit": "ms"}],
}


def figures(text, **hints):
    parsed = parse(io.BytesIO(text.encode()), "command.out", Hints(**hints))
    return {one.metric: one.value for one in parsed.results[0].measurements}


def test_parameters_reach_the_program_as_text_and_its_numbers_become_metrics(tmp_path):
    workload, note = workload_of("mark", DEFINITION), "a'b\" $(touch x); {tiles} *"
    placement = Placement("t", None, {"data": VolumeUse(name="v", kind="directory", path="/mnt/a b", storage="ssd")})
    params = workload.params.model_validate({"tiles": "7", "note": note, "mode": 1})

    [command] = workload.run(params, placement)
    printed = subprocess.check_output(command.argv, env=os.environ | command.env, cwd=tmp_path, text=True)

    assert printed.splitlines()[:3] == [note, note, "data"]
    assert (command.deadline_s, command.results) == (7200, ("command.out",))
    assert figures(printed, **command.hints["command.out"]) == {"score": 7.5, "latency_mean": 1.2}
    assert workload.labels(params, placement) == {"tiles": "7", "note": note, "mode": "1", "storage": "ssd"}


@pytest.mark.parametrize("given", [{}, {"note": "--output=x"}, {"note": "a", "tiles": 0}, {"note": "a", "mode": "b"}])
def test_values_are_held_to_their_types(given):
    with pytest.raises(ValidationError):
        workload_of("mark", DEFINITION).params.model_validate(given)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"run": {"argv": ["sh", "-c", "echo {note}"]}}, "PARAM_NOTE"),
        ({"run": {"argv": ["/bin/bash", "-ec", "{note}"]}}, "PARAM_NOTE"),
        ({"run": {"argv": ["{note}"]}}, "must name the program"),
        ({"run": {"argv": ["echo", "{nope}"]}}, "no parameter nope"),
        ({"results": ["../x"]}, "inside the run's folder"),
        ({"volume_roles": ["data", "data"]}, "named twice"),
        ({"parameters": [{"name": "storage", "type": "text"}]}, "is taken"),
        ({"parameters": [{"name": "n", "type": "integer", "default": "x"}]}, "the default 'x'"),
        ({"numbers": [{"metric": "iops", "after": "x", "unit": "ms"}]}, "not a known unit of iops"),
    ],
)
def test_an_unsound_definition_is_refused(change, cause):
    with pytest.raises(ValidationError, match=cause):
        CommandDefinition.model_validate(DEFINITION | change)


@pytest.mark.parametrize("text", ["Score: 1,5", "Score: 1.2.3", "Score: 1 234", "SubScore: 4", "Score: none"])
def test_a_number_is_never_read_in_part_or_from_another_line(text):
    with pytest.raises(ParseError, match="no number follows 'Score'"):
        figures(text, numbers="score:Score")


def test_a_command_is_a_workload_until_it_is_removed(client, db):
    ok(client.post("/commands", json={"name": "mark", "definition": DEFINITION}))
    for name in ("mark", "fio"):
        assert client.post("/commands", json={"name": name, "definition": DEFINITION}).json()["code"] == "name_taken"
    ok(client.put("/commands/mark", json={"definition": DEFINITION | {"title": "Mark"}}))

    workload, definition = workload_named(db, "mark")

    assert (workload.title, workload.metrics) == ("Mark", ("score", "latency_mean"))
    assert [one["definition"] for one in ok(client.get("/commands"))] == [definition]
    assert client.delete("/commands/mark").status_code == 204
    assert client.get("/commands/mark").json()["code"] == "no_such_command"
