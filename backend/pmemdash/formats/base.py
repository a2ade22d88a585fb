"""What a parser is given and what it returns."""

import json
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from pmemdash.formats.zones import find_zone
from pmemdash.metrics.catalogue import describe
from pmemdash.metrics.labels import Labels, clean_labels
from pmemdash.metrics.migrations import Migration
from pmemdash.metrics.records import Event, Finding, Measurement, Series, Window
from pmemdash.metrics.units import Unit, parse_unit

# A log is a benchmark's own record over time, in one file for each job and quantity. Its parser sets this fact to the
# name that the files of one run share.
LOG_SET_FACT = "log_set"


class ParseError(Exception):
    """A file cannot be read. The message names the file, the line where one is known, and the cause."""

    def __init__(self, cause: str, line: int | None = None, name: str = "", format: str | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line
        self.name = name
        self.format = format

    def __str__(self) -> str:
        place = ", ".join(part for part in (self.name, f"line {self.line}" if self.line else "") if part)
        return f"{place}: {self.cause}" if place else self.cause


class NumberRule(BaseModel):
    """Where a figure stands in plain text."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    metric: str = Field(pattern=r"^[a-z][a-z0-9_.]{0,62}$", examples=["score"])
    after: str = Field(
        max_length=200, pattern=r"^[^\x00\n]*[^\x00\s][^\x00\n]*$", description="The words before it. The last counts."
    )
    unit: str | None = Field(None, max_length=60, description="As printed, such as ms or MB/s. Else the base unit.")

    @property
    def printed_in(self) -> Unit:
        return parse_unit(self.unit or "") or Unit(describe(self.metric).unit)

    @model_validator(mode="after")
    def _unit_fits(self) -> Self:
        base = self.printed_in.base
        if self.unit and (parse_unit(self.unit) is None or describe(self.metric, base).unit != base):
            raise ValueError(f"{self.unit!r} is not a known unit of {self.metric}; leave it out for a plain number")
        return self


class Hints(BaseModel):
    """What a person knows and the file does not say."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    format: str | None = Field(None, description="Read the file as this format instead of detecting it.")
    date_order: Literal["dmy", "mdy", "ymd"] | None = Field(None, description="The order of day, month and year.")
    zone: str | None = Field(None, description="The zone of the file's clock: Europe/Berlin, UTC or +05:30.")
    interval: float | None = Field(None, gt=0, le=86400, description="Seconds between samples that carry no time.")
    first_report: Literal["since-boot", "interval"] | None = Field(
        None, description="Whether iostat's first report covers the time since boot."
    )
    recorded_on: Literal["host", "client"] | None = Field(
        None, description="For a collector that ran on the VM's host, or on the load client."
    )
    started_at: float | None = Field(None, gt=0, lt=1e10, description="When its command started, in epoch seconds.")
    ended_at: float | None = Field(None, gt=0, lt=1e10, description="When it ended. Both place a result with no times.")
    together: Literal["folder", "file"] | None = Field(
        None, description="Each folder, or each file, is one of several VMs that ran together, so their rates add up."
    )
    numbers: list[NumberRule] | None = Field(None, max_length=32, description="Figures that stand in plain text.")
    ended_on_purpose: bool | None = Field(None, description="For fio: it was meant to end before its runtime was up.")
    latency_unit: Literal["ns", "us"] | None = Field(None, description="The unit of a fio latency log.")
    log_kind: Literal["iops", "bw", "lat", "clat", "slat"] | None = Field(
        None, description="What a fio log holds, when its name does not say."
    )
    decimal: Literal["point", "comma"] | None = Field(None, description="The decimal mark of a CSV file.")
    encoding: str | None = Field(None, description="The code page of a file that is not Unicode, such as cp1250.")
    value_map: dict[str, dict[str, Labels]] | None = Field(
        None, description="For a table: by label name, then by value as the table has it, the labels to give instead."
    )
    units: dict[str, str] | None = Field(None, description="For a table: units by heading, as Latency:ms,BW:MiB/s.")
    label_columns: list[str] | None = Field(None, description="For a table: headings of numbers that are settings.")

    @model_validator(mode="after")
    def _whole_span(self) -> Self:
        if (self.started_at is None) != (self.ended_at is None):
            raise ValueError("give started_at and ended_at together")
        return self

    @field_validator("numbers", mode="before")
    @classmethod
    def _split_numbers(cls, given: object) -> object:
        if not isinstance(given, str):
            return given
        return [dict(zip(("metric", "after"), pair.split(":", 1), strict=False)) for pair in given.split(",")]

    @field_validator("label_columns", mode="before")
    @classmethod
    def _split_columns(cls, given: object) -> object:
        return given.split(",") if isinstance(given, str) else given

    @field_validator("units", mode="before")
    @classmethod
    def _split_units(cls, given: object) -> object:
        return dict(pair.rpartition(":")[::2] for pair in given.split(",")) if isinstance(given, str) else given

    @field_validator("units")
    @classmethod
    def _known_units(cls, units: dict[str, str] | None) -> dict[str, str] | None:
        for heading, unit in (units or {}).items():
            if not heading.strip() or parse_unit(unit) is None:
                raise ValueError("write a heading and a known unit, like Latency:ms,Bandwidth:MiB/s")
        return units

    @field_validator("value_map", mode="before")
    @classmethod
    def _map_from_json(cls, given: object) -> object:
        try:
            return json.loads(given) if isinstance(given, str) else given
        except (ValueError, RecursionError) as error:
            raise ValueError('write it as JSON, like {"pattern": {"4k read": {"bs": "4k", "rw": "read"}}}') from error

    @field_validator("value_map")
    @classmethod
    def _clean_map(cls, given: dict[str, dict[str, Labels]] | None) -> dict[str, dict[str, Labels]] | None:
        if given is None:
            return None
        return {
            label.strip().lower(): {value.strip(): clean_labels(labels) for value, labels in values.items()}
            for label, values in given.items()
        }

    @field_validator("zone")
    @classmethod
    def _known_zone(cls, zone: str | None) -> str | None:
        if zone is not None:
            find_zone(zone)
        return zone

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str | None) -> str | None:
        try:
            if encoding is not None:
                b"\xff\\u".decode(encoding, "replace")
        except (LookupError, ValueError) as error:
            raise ValueError(f"{encoding!r} is not a known code page; write it like cp1252") from error
        return encoding


@dataclass(slots=True)
class Result:
    """One benchmark result in a file. It becomes a trial."""

    place: str  # where in the file it stands, such as "0" or "1/2"; stable across parser versions
    case: Labels  # what was measured: results are averaged or paired only when these are equal
    measurements: list[Measurement]
    details: Labels = field(default_factory=dict)  # labels that only describe, such as durations and versions
    window: Window | None = None
    findings: list[Finding] = field(default_factory=list)  # an "error" keeps the trial out of every comparison
    measured_at: datetime | None = None  # for a result with no window, when it has a time of its own


@dataclass(slots=True)
class LabelValue:
    """One value of a table's text column, as the table has it. `Hints.value_map` can give other labels for it."""

    label: str
    value: str
    rows: int
    suggested: Labels  # the well-known labels that it most likely means; never applied unasked


@dataclass(slots=True)
class Parsed:
    """All that one file holds.

    A benchmark's file has `results`. A collector's file or a log has only `series`, which are averaged over the
    window of the trial that they join.
    """

    format: str
    version: int
    results: list[Result] = field(default_factory=list)
    series: list[Series] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    # Figures that belong to no window, such as a lone since-boot report. They join a trial as they are.
    measurements: list[Measurement] = field(default_factory=list)
    measured_at: datetime | None = None  # naive when the file gives no zone; None when it gives no date
    facts: dict[str, str] = field(default_factory=dict)  # about the machine or the tool: hostname, kernel, ...
    warnings: list[str] = field(default_factory=list)
    migrations: list[Migration] = field(default_factory=list)
    on_host: bool = False  # recorded under the VM that was measured
    findings: list[Finding] = field(default_factory=list)  # for each trial that a file without results joins
    label_values: list[LabelValue] = field(default_factory=list)  # of a table's text columns, before any mapping
