from typing import Annotated

from pydantic import Field, StringConstraints

from pmemdash.core.schemas import Input, Name, Output, examples
from pmemdash.runs.schemas import StudyRef


class ImportOptions(Input):
    model_config = examples({"name": "Redis on CXL, Austin lab", "machine_suffix": "-austin"})

    name: Name | None = Field(None, description="For the new study. The bundle's own unless given.")
    machine_suffix: Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9._-]{1,30}$")] | None = Field(
        None, description="Added to the name of each machine, to keep its histories apart from those of a namesake."
    )


class ImportOut(Output):
    study: StudyRef
    run_count: int = Field(description="Each has the status `ingesting` until its files are parsed.")
    failed_run_count: int = Field(description="Of those, the ones that had failed where they came from.")
    file_count: int
    figure_count: int
    warnings: list[str] = Field(description="What the bundle lacks, and which histories its runs join.")
