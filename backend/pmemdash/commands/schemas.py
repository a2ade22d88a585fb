from datetime import datetime
from typing import Annotated

from pydantic import Field, StringConstraints

from pmemdash.core.schemas import Input, Output, examples
from pmemdash.workloads.custom_definition import CommandDefinition


class CommandEdit(Input):
    definition: CommandDefinition

    model_config = examples({"definition": {"run": {"argv": ["sync"], "deadline": 60}}})


class CommandIn(CommandEdit):
    name: Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9._-]{0,62}$")] = Field(
        description="It is launched as the workload of this name."
    )

    model_config = examples({"name": "flush", "definition": {"run": {"argv": ["sync"]}}})


class CommandOut(Output):
    name: str
    definition: CommandDefinition
    created_at: datetime
