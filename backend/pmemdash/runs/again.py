"""The launch that would repeat a run, and what it cannot repeat."""

from collections.abc import Iterator

from pydantic import Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.analysis.naming import listing
from pmemdash.commands.service import workload_named
from pmemdash.core.database import Json
from pmemdash.core.errors import AppError, Invalid
from pmemdash.core.schemas import Output
from pmemdash.databases.models import Database
from pmemdash.hosts.models import Host, Target
from pmemdash.metrics.labels import CASE_LABELS, UNSAID, Labels
from pmemdash.plans.models import Execution
from pmemdash.results.labelling import trials_of
from pmemdash.runs.labels import refuse_false_labels
from pmemdash.runs.launch_schemas import NeighbourIn, Params, ServerIn
from pmemdash.runs.migration_schemas import Itinerary, LaunchMigrationIn
from pmemdash.runs.models import Run, RunTarget
from pmemdash.workloads.fio.from_labels import params_from_labels
from pmemdash.workloads.registry import WORKLOADS

_OF_THE_PLACE = {"platform", "machine", "host", "bios_profile"}


class Draft(Output):
    """A body for `POST /runs`, once it has a workload and a target."""

    study: str
    workload: str | None
    params: Params
    labels: dict[str, str]
    target: str | None = None
    volumes: dict[str, str] = {}
    client: str | None = None
    address: str | None = None
    database: str | None = None
    together: list[ServerIn] = []
    neighbours: list[NeighbourIn] = []
    powered_on: list[str] = []
    migration: LaunchMigrationIn | None = None


class Again(Output):
    launch: Draft
    notes: list[str] = Field(description="What could not be carried over, or has changed since.")


def again(db: Session, run: Run) -> Again:
    if run.kind == "upload" or not any(member.part == "server" for member in run.targets):
        return _from_labels(db, run)
    return _Repeat(db, run).answer()


def _from_labels(db: Session, run: Run) -> Again:
    workload = run.labels.get("workload") if run.labels.get("workload") in WORKLOADS else None
    trials = trials_of(db, run)
    parsed = {key for trial in trials for key in trial.parsed_labels}
    params: Params = {}
    notes = ["Its files name no target or volume. Choose them."]
    if workload == "fio":
        case_keys = {key for trial in trials for key in trial.case_keys if key in trial.parsed_labels}
        params, lost = params_from_labels([trial.labels for trial in trials] or [run.labels], case_keys)
        notes += lost
    elif workload:
        notes.append(f"Only fio's parameters are read from files. Those of {workload} take their defaults.")
    else:
        notes.append("Its files are not those of one workload that can be launched. Choose one.")
    # These say where it ran and what was measured. A launch finds that out for itself.
    found = (CASE_LABELS | _OF_THE_PLACE | UNSAID.keys() | parsed) - {"config"}
    labels = {key: value for key, value in run.user_labels.items() if key not in found}
    if dropped := [f"{key}={value}" for key, value in run.user_labels.items() if key in found - parsed]:
        notes.append(f"It was labelled {listing(dropped)}. The new run is labelled by where and how it runs.")
    return Again(launch=Draft(study=run.study.name, workload=workload, params=params, labels=labels), notes=notes)


class _Repeat:
    def __init__(self, db: Session, run: Run) -> None:
        self._db, self._run = db, run
        self._notes: list[str] = []
        self._targets = {member.name: self._target_of(member) for member in run.targets}

    def answer(self) -> Again:
        run = self._run
        servers = self._in_part("server")
        first, *others = map(self._server, servers)
        draft = Draft(
            study=run.study.name,
            workload=run.workload,
            params=self._params(run.workload or "", run.params or run.requested_params, run.definition),
            labels=dict(self._labels()),
            **first.model_dump(),
            together=others,
            neighbours=[self._neighbour(member, member.load) for member in self._in_part("neighbour") if member.load],
            powered_on=[self._name(member) for member in self._in_part("idle")],
            migration=self._migration(Itinerary(**run.migration), servers[0]) if run.migration else None,
        )
        if self._db.get(Execution, run.batch):
            self._notes.append(
                "A plan made it. What the plan set up beforehand, such as a VM's devices, is not redone."
            )
        if apart := sorted(set(run.case_keys) & run.user_labels.keys() - CASE_LABELS - run.launch_labels.keys()):
            self._notes.append(f"Its plan told cases apart by {listing(apart)}, so the new run has another history.")
        return Again(launch=draft, notes=list(dict.fromkeys(self._notes)))

    def _in_part(self, part: str) -> list[RunTarget]:
        return [member for member in self._run.targets if member.part == part]

    def _target_of(self, member: RunTarget) -> Target | None:
        if member.target:
            return member.target
        namesake = self._db.scalar(select(Target).where(Target.name == member.name))
        advice = "Another has its name now." if namesake else "Choose another."
        self._notes.append(f"The target {member.name} is gone. {advice}")
        return namesake

    def _name(self, member: RunTarget) -> str:
        target = self._targets[member.name]
        return target.name if target else member.name

    def _volumes(self, member: RunTarget) -> dict[str, str]:
        if target := self._targets[member.name]:
            today = {volume.name: (volume.path, volume.storage) for volume in target.volumes}
            for use in member.volumes.values():
                subject = f"The volume {use['name']} of {target.name}"
                if use["name"] not in today:
                    self._notes.append(f"{subject} is gone. Choose another.")
                elif today[use["name"]] != (use["path"], use["storage"]):
                    self._notes.append(f"{subject} has changed. It was {use['storage']} storage at {use['path']}.")
        return {role: use["name"] for role, use in member.volumes.items()}

    def _server(self, member: RunTarget) -> ServerIn:
        database, target = member.database and member.database["name"], self._targets[member.name]
        if database and target:
            known = select(Database.id).where(Database.target_id == target.id, Database.name == database)
            if not self._db.scalar(known):
                self._notes.append(f"The database {database} of {target.name} is gone. Choose another.")
        return ServerIn(
            target=self._name(member),
            volumes={} if database else self._volumes(member),  # an existing database knows its own
            client=next((self._name(one) for one in self._in_part("client") if one.serves == member.name), None),
            address=member.address,
            database=database or None,
        )

    def _neighbour(self, member: RunTarget, load: Json) -> NeighbourIn:
        params = self._params(load["workload"], load["params"], load.get("definition"))
        return NeighbourIn(
            target=self._name(member), volumes=self._volumes(member), workload=load["workload"], params=params
        )

    def _params(self, name: str, params: Json, definition: Json | None) -> Params:
        given = {key: value for key, value in params.items() if value is not None}
        try:
            workload, today = workload_named(self._db, name)
        except AppError:
            self._notes.append(f"The workload {name} is gone. Choose another.")
            return given
        if definition != today:
            self._notes.append(f"An admin has changed the command {name} since.")
        if lost := sorted(given.keys() - workload.params.model_fields.keys()):
            self._notes.append(f"{name} no longer takes {listing(lost)}.")
        return {key: value for key, value in given.items() if key not in lost}

    def _labels(self) -> Iterator[tuple[str, str]]:
        of_launch: Labels = self._run.launch_labels
        of_recipe = {key: value for key, value in of_launch.items() if key not in _OF_THE_PLACE}
        for key, value in self._run.user_labels.items():
            try:
                refuse_false_labels({key: value}, of_recipe, of_launch)
            except Invalid:
                self._notes.append(f"The label {key}={value} contradicts what was launched, and is left out.")
            else:
                yield key, value

    def _migration(self, itinerary: Itinerary, server: RunTarget) -> LaunchMigrationIn:
        asked = itinerary.model_dump(include=set(LaunchMigrationIn.model_fields))
        (source, destination), guest = itinerary.host_ids, self._targets[server.name]
        if guest and guest.host_id == destination:
            self._notes.append(f"{guest.name} is now on {guest.host.name}, so it moves the other way.")
            asked, destination = asked | {"to": itinerary.source, "datastore": itinerary.datastore_back}, source
        if host := self._db.get(Host, destination):
            asked["to"] = host.name
        else:
            self._notes.append(f"The host {asked['to']} is gone. Choose another to migrate to.")
        return LaunchMigrationIn(**asked)
