"""What an admin says about a command of their own."""

import re
from pathlib import PurePosixPath
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter, model_validator

from pmemdash.formats.base import NumberRule
from pmemdash.metrics.labels import PART_LABELS
from pmemdash.workloads.base import Parameters
from pmemdash.workloads.fields import ACCEPTS_TIME_SUFFIX, number_as_text

PLACEHOLDER = re.compile(r"(?<!\$)\{([a-z][a-z0-9_]*)\}")
_RESERVED = PART_LABELS | {"source", "workload", "platform", "storage", "config", "vm_count", "machine", "host"}
_RESERVED |= {"bios_profile", "dax", "emulated", "migration", "neighbours", "remote_client", "experiment"}
_SHELLS = ("sh", "bash", "dash", "ksh", "zsh")


def _plain_text(text: str) -> str:
    if not text.strip() or not text.isprintable():
        raise ValueError("use one line of printable characters")
    if text.startswith("-"):
        raise ValueError("it cannot start with -, since the program would take it for an option")
    return text


def _inside(glob: str) -> str:
    if glob.startswith("/") or ".." in glob.split("/") or not glob.isprintable():
        raise ValueError("name files inside the run's folder, such as result.json or *.log")
    return glob


Text = Annotated[str, Field(max_length=200), AfterValidator(_plain_text), BeforeValidator(number_as_text)]
Glob = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(_inside)]
Argument = Annotated[str, Field(max_length=20_000, pattern=r"^[^\x00]*$"), BeforeValidator(number_as_text)]
Seconds = Annotated[int, Field(ge=1, le=30 * 86400), ACCEPTS_TIME_SUFFIX]


class _Form(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class CommandParameter(_Form):
    """It reaches the program as the variable PARAM_NAME, and in place of an argument that is exactly {name}."""

    name: str = Field(pattern=r"^[a-z][a-z0-9_]{0,31}$")
    type: Literal["integer", "number", "boolean", "text", "choice"]
    title: Text | None = None
    description: str = Field("", max_length=500, pattern=r"^[^\x00]*$")
    default: bool | int | float | str | None = Field(None, description="Without one, a launch must give it.")
    minimum: float | None = None
    maximum: float | None = None
    choices: list[Text] = Field([], max_length=100)

    @property
    def annotation(self) -> Any:
        if self.type == "choice":
            return Annotated[Literal[tuple(self.choices)], BeforeValidator(number_as_text)]
        if self.type in ("integer", "number"):
            kind = int if self.type == "integer" else float
            low, high = (None if limit is None else kind(limit) for limit in (self.minimum, self.maximum))
            return Annotated[kind, Field(ge=low, le=high, allow_inf_nan=False)]
        return bool if self.type == "boolean" else Text

    @property
    def typed_default(self) -> Any:
        return None if self.default is None else TypeAdapter(self.annotation).validate_python(self.default)

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if self.name in _RESERVED or hasattr(Parameters, self.name) or self.name.startswith("model_"):
            raise ValueError(f"the name {self.name} is taken; use another")
        if bool(self.choices) != (self.type == "choice"):
            raise ValueError("give choices for the type choice, and for no other")
        limits = [limit for limit in (self.minimum, self.maximum) if limit is not None]
        if limits and (self.type not in ("integer", "number") or limits != sorted(limits)):
            raise ValueError("only numbers have a minimum and a maximum, and the minimum is the lower")
        try:
            _ = self.typed_default
        except ValueError as error:
            raise ValueError(f"the default {self.default!r} is not a value that {self.name} allows") from error
        return self


class CommandStep(_Form):
    argv: list[Argument] = Field(min_length=1, max_length=200, description="The program and its arguments.")
    deadline: Seconds = Field(3600, description="Seconds after which it is stopped, and the run fails.")


class CommandDefinition(_Form):
    title: Text | None = None
    description: str = Field("", max_length=2000, pattern=r"^[^\x00]*$")
    parameters: list[CommandParameter] = Field([], max_length=32)
    volume_roles: list[Annotated[str, Field(pattern=r"^[a-z][a-z0-9-]{0,31}$")]] = Field(
        [], max_length=8, description="Each is the variable VOLUME_ROLE: a folder of the run's own, or a device."
    )
    prepare: CommandStep | None = Field(None, description="Runs first, and is not measured.")
    run: CommandStep = Field(description="Collectors record beside it. Its console goes to command.out.")
    cleanup: CommandStep | None = Field(None, description="Runs last, also after a failure.")
    expected_s: Seconds | None = Field(None, description="How long `run` takes, for estimates.")
    results: list[Glob] = Field([], max_length=32, description="The files to parse. All others are only kept.")
    numbers: list[NumberRule] = Field([], max_length=32, description="Figures that stand in plain text.")
    numbers_in: Glob = Field("command.out", description="The file that has those figures.")

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        types = {parameter.name: parameter.type for parameter in self.parameters}
        named = ([one.name for one in self.parameters], self.volume_roles, [rule.metric for rule in self.numbers])
        if any(len(set(names)) < len(names) for names in named):
            raise ValueError("a parameter, a volume role or a metric is named twice")
        for step in filter(None, (self.prepare, self.run, self.cleanup)):
            _check_arguments(step.argv, types)
        return self


def _check_arguments(argv: list[str], types: dict[str, Any]) -> None:
    if not argv[0].strip() or PLACEHOLDER.fullmatch(argv[0]):
        raise ValueError("the first argument must name the program, and cannot be a parameter")
    for before, argument in zip(["", *argv], argv, strict=False):
        whole = PLACEHOLDER.fullmatch(argument)
        if whole and whole[1] not in types:
            raise ValueError(f"there is no parameter {whole[1]} for the argument {argument}")
        is_script = PurePosixPath(argv[0]).name in _SHELLS and re.fullmatch(r"-[a-z]*c", before)
        for name in types.keys() & PLACEHOLDER.findall(argument) if is_script or not whole else ():
            raise ValueError(f'{{{name}}} can only be a whole argument. In a script, write "$PARAM_{name.upper()}"')
