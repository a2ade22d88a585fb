from datetime import datetime
from typing import Annotated

from pydantic import Field, StringConstraints

from pmemdash.core.schemas import Input, Output
from pmemdash.workloads.custom_definition import CommandDefinition


class CommandEdit(Input):
    definition: CommandDefinition


class CommandIn(CommandEdit):
    name: Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9._-]{0,62}$")] = Field(
        description="It is launched as the workload of this name."
    )


class CommandOut(Output):
    name: str
    definition: CommandDefinition
    created_at: datetime
