from typing import Annotated, Self

from pydantic import Field, model_validator

from pmemdash.core.schemas import Input, Line

Seconds = Annotated[float, Field(ge=0, le=1e11)]


class MigrationChoices(Input):
    """What a person knows about a run's migrations and its files do not say."""

    ids: list[Line] | None = Field(None, max_length=1000, description="The migrations that count.")
    offset_s: float | None = Field(
        None, ge=-1e11, le=1e11, description="Added to the logs' times, to put them on the throughput's clock."
    )
    start: Seconds | None = Field(
        None, description="Unix time on the throughput's clock; a small number is seconds from its first interval."
    )
    end: Seconds | None = None
    guest_clock: bool | None = Field(
        None, description="Whether the throughput was logged in the guest that moved. Unless given, only fio's is."
    )

    @model_validator(mode="after")
    def _forwards(self) -> Self:
        if self.start is not None and self.end is not None:
            if self.end <= self.start:
                raise ValueError("a migration must end after it starts")
            if self.end - self.start > 1e8:
                raise ValueError("give both the start and the end as times of day, or both in seconds")
        return self
