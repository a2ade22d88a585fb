import uuid
from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, Json, StringConstraints

from pmemdash.core.schemas import Input, LabelsIn, Moment, Name, Output, examples
from pmemdash.formats.base import Hints, LabelValue
from pmemdash.metrics.labels import split_pairs
from pmemdash.results.schemas import RoleRule, TrialReport, WindowIn
from pmemdash.runs.schemas import BatchOut
from pmemdash.uploads.patterns import PathPattern

MAX_PLANNED_FILES = 100_000


def _readable(pattern: str) -> str:
    PathPattern.from_text(pattern)
    return pattern


FileName = Annotated[str, StringConstraints(min_length=1, max_length=600)]
Pattern = Annotated[str, StringConstraints(max_length=300), AfterValidator(_readable)]
HintPairs = Annotated[Hints, BeforeValidator(split_pairs, json_schema_input_type=list[str])]
Grouping = Literal["labels", "folder", "file"]
_PATTERN = "Takes labels from paths: {platform}/{storage}/*.json. {study} and {date} set the study and the date."
_HINT = "KEY=VALUE, for what the files do not say: zone, date_order, interval, ..."


class FileFacts(Input):
    name: FileName
    sha256: Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]
    format: str | None = None


class Rules(Input):
    """How files become runs."""

    study: Name | None = Field(None, description="A name or an id, unless the pattern has {study}.")
    pattern: Pattern | None = Field(None, description=_PATTERN)
    group: Grouping = Field("labels", description="A run for each set of labels, for each folder too, or each file.")
    labels: LabelsIn = Field({}, description="For every run. The pattern's win.")
    roles: list[RoleRule] = Field([], max_length=200)
    window: WindowIn | None = None
    hints: Hints = Hints()


class PlanIn(Rules):
    files: list[FileFacts] = Field(max_length=MAX_PLANNED_FILES, description="As `/uploads/inspect` describes them.")

    model_config = examples(
        {
            "study": "nightly",
            "pattern": "{platform}/*",
            "files": [
                {"name": "kvm/fio.json", "sha256": "5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e"}
            ],
        }
    )


class PlannedFile(FileFacts):
    """It is found among the files that are sent, and the members of their archives, by its hash."""

    hints: Hints = Hints()


class PlannedRun(Input):
    study: Name
    labels: LabelsIn = {}
    measured_at: Moment | None = Field(None, description="For files that give no date, or another day.")
    roles: list[RoleRule] = Field([], max_length=200)
    window: WindowIn | None = None
    files: list[PlannedFile] = Field(min_length=1)
    add_to: uuid.UUID | None = Field(None, description="A run that these collector files were missing from.")


class Skipped(Output):
    name: str
    code: Literal["known", "twice", "unmatched", "unusable"] = Field(
        description="The study has it, the upload has it twice, the pattern passes it over, or it cannot be taken."
    )
    reason: str
    run_id: uuid.UUID | None = Field(None, description="The run that has this file.")
    error: str | None = Field(None, description="Set when its figures are missing: here, or in the run that has it.")


class Plan(Output):
    runs: list[PlannedRun] = Field(description="Edit them at will, and send them as the `runs` of an upload.")
    skipped: list[Skipped]


class InspectOptions(Input):
    hint: HintPairs = Field(default_factory=Hints, description=_HINT)
    role: Annotated[list[RoleRule], BeforeValidator(RoleRule.from_texts, json_schema_input_type=list[str])] = Field(
        default_factory=list, max_length=200, description="DEVICE_GLOB=ROLE; the first that matches a device wins."
    )
    window: Annotated[WindowIn | None, BeforeValidator(WindowIn.from_text, json_schema_input_type=str)] = Field(
        None, description="START..END: seconds from the start of each file, as in 300..2100 or 5m..35m, or ISO times."
    )

    def rules(self) -> Rules:
        return Rules(roles=self.role, window=self.window, hints=self.hint)


class UploadOptions(InspectOptions):
    """The text fields of an upload's form."""

    study: Name | None = Field(None, description="A name or an id. A new name creates the study.")
    label: Annotated[LabelsIn, BeforeValidator(split_pairs, json_schema_input_type=list[str])] = Field(
        default_factory=dict, description="KEY=VALUE; repeat the field for more."
    )
    pattern: Pattern | None = Field(None, description=_PATTERN)
    each: bool = Field(False, description="Make a run of every file.")
    per_folder: bool = Field(False, description="Make a run of every folder, even where labels are the same.")
    runs: Annotated[Json[list[PlannedRun]] | None, BeforeValidator(str, json_schema_input_type=str)] = Field(
        None, description="A plan's runs as JSON, in place of all the fields above. Only files that they name are kept."
    )
    batch: uuid.UUID | None = Field(None, description="Joins several requests into one batch: send the same id.")

    def rules(self) -> Rules:
        return Rules(
            study=self.study,
            pattern=self.pattern,
            group=grouping(each=self.each, per_folder=self.per_folder),
            labels=self.label,
            roles=self.role,
            window=self.window,
            hints=self.hint,
        )


def grouping(*, each: bool, per_folder: bool) -> Grouping:
    return "file" if each else "folder" if per_folder else "labels"


class Inspected(Output):
    """A file as it would be stored. An archive gives one for each member."""

    name: str
    source: str = Field(description="The file that was sent.")
    sha256: str | None = Field(description="Null for what cannot be taken at all; `error` says why.")
    size_bytes: int
    redacted: bool = Field(description="It holds passwords, which are not stored.")
    format: str | None = None
    error: str | None = None
    warnings: list[str] = []
    measured_at: datetime | None = None
    trial_count: int = 0
    trials: list[TrialReport] = Field([], description="The first 20.")
    migration_count: int = 0
    devices: list[str] = Field([], description="Those that can be given a role.")
    label_values: list[LabelValue] = Field([], description="A table's texts, for the hint `value_map`.")


class UploadOut(BatchOut):
    skipped: list[Skipped]
