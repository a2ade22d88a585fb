"""A command that an admin defined, as a workload under its own name."""

from dataclasses import replace
from typing import Any

from pydantic import Field, create_model

from pmemdash.metrics.labels import Labels, spell_value
from pmemdash.workloads.base import Command, Footprint, Parameters, Placement, Workload
from pmemdash.workloads.custom_definition import PLACEHOLDER, CommandDefinition, CommandStep
from pmemdash.workloads.placing import storage_labels


class Custom(Workload[Parameters]):
    def __init__(self, name: str, definition: CommandDefinition) -> None:
        self._definition = definition
        self.name = name
        self.title = definition.title or name
        self.description = definition.description or "A command that an admin defined."
        self.volume_roles = tuple(definition.volume_roles)
        self.metrics = tuple(rule.metric for rule in definition.numbers)
        fields: dict[str, Any] = {
            one.name: (
                one.annotation,
                Field(
                    ... if one.default is None else one.typed_default,
                    title=one.title,
                    description=one.description or None,
                ),
            )
            for one in definition.parameters
        }
        self.params = create_model("CommandParams", __base__=Parameters, **fields)

    def labels(self, params: Parameters, placement: Placement) -> Labels:
        own = {name: spell_value(name, value) for name, value in _spelled(params).items()}
        return own | (storage_labels(placement) if placement.volumes else {})

    def footprint(self, params: Parameters, placement: Placement) -> list[Footprint]:
        on_volumes = [
            Footprint(f"Whatever {self.name} writes there", role, stays=volume.kind == "device")
            for role, volume in placement.volumes.items()
        ]
        return [*on_volumes, Footprint(f"Whatever {self.name} does elsewhere, as its admin defined it", stays=True)]

    def summary(self, params: Parameters) -> str:
        return " ".join([self.title, *(f"{name}={value}" for name, value in list(_spelled(params).items())[:3])])

    def prepare(self, params: Parameters, placement: Placement) -> list[Command]:
        return _commands("prepare", f"Preparing {self.title}", self._definition.prepare, params, placement)

    def run(self, params: Parameters, placement: Placement) -> list[Command]:
        defined = self._definition
        [command] = _commands("command", f"Running {self.title}", defined.run, params, placement)
        numbers = [rule.model_dump() for rule in defined.numbers]
        hints = {defined.numbers_in: {"numbers": numbers}} if numbers else {}
        results = tuple(dict.fromkeys([*hints, *defined.results]))
        return [replace(command, expected_s=defined.expected_s, results=results, hints=hints)]

    def cleanup(self, params: Parameters, placement: Placement) -> list[Command]:
        return _commands("cleanup", f"Cleaning up after {self.title}", self._definition.cleanup, params, placement)

    def advise(self, output: str) -> str | None:
        return f"An admin defined this command. `pmemdash command show {self.name}` shows what it runs."


def _spelled(params: Parameters) -> dict[str, str]:
    def spell(value: object) -> str:
        if isinstance(value, bool) or (isinstance(value, float) and value.is_integer()):
            return str(int(value))
        return str(value)

    return {name: spell(value) for name, value in params.model_dump().items()}


def _commands(
    name: str, title: str, step: CommandStep | None, params: Parameters, placement: Placement
) -> list[Command]:
    if step is None:
        return []
    values = _spelled(params)
    argv = tuple(values[match[1]] if (match := PLACEHOLDER.fullmatch(word)) else word for word in step.argv)
    env = {f"PARAM_{key.upper()}": value for key, value in values.items()} | {
        f"VOLUME_{role.upper().replace('-', '_')}": volume.path if volume.kind == "device" else role
        for role, volume in placement.volumes.items()
    }
    return [Command(name, title, argv, step.deadline, env=env)]
