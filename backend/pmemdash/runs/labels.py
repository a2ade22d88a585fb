"""The labels of a launch as a whole, and those that a person may not give it."""

from collections.abc import Sequence
from dataclasses import dataclass

from pmemdash.core.errors import Invalid
from pmemdash.hosts.models import Target
from pmemdash.metrics.labels import CASE_LABELS, DURATIONS, PART_LABELS, UNSAID, Labels
from pmemdash.workloads.base import Refusal
from pmemdash.workloads.facts import DatabaseUse

_REPLACEABLE = ("storage", "config")


@dataclass(frozen=True)
class ServerLabels:
    target: Target
    of_recipe: Labels
    config: str | None  # of its existing database
    has_client: bool
    database: DatabaseUse | None

    @property
    def of_case(self) -> Labels:
        of_host = {key: value for key, value in host_labels(self.target).items() if key in CASE_LABELS}
        config = {"config": self.config} if self.config else {}
        return of_host | self.of_recipe | config | ({"remote_client": "yes"} if self.has_client else {})


def host_labels(target: Target) -> Labels:
    host = target.host
    profile = {"bios_profile": host.bios_profile} if host.bios_profile else {}
    return {"platform": host.kind, "machine": host.machine.name, "host": host.name, **profile}


def launch_labels(servers: Sequence[ServerLabels], *, has_neighbours: bool) -> Labels:
    """Raises Refusal unless all the servers run one case."""
    first, *others = servers
    case, of_hosts = first.of_case, host_labels(first.target)
    for other in others:
        theirs = other.of_case
        if key := min((key for key in case.keys() | theirs.keys() if case.get(key) != theirs.get(key)), default=None):
            cause = (
                f"{first.target.name} and {other.target.name} would not run the same case: {key} is "
                f"{case.get(key, 'not set')} on the first and {theirs.get(key, 'not set')} on the second."
            )
            raise Refusal(
                "cases_differ", cause, "Their results are added up, so make them alike, or launch them apart."
            )
        of_hosts = dict(of_hosts.items() & host_labels(other.target).items())
    count = {"vm_count": str(len(servers))} if others else {}
    names = dict.fromkeys(server.database.name for server in servers if server.database)
    databases = {"existing_database": ", ".join(names)} if names else {}
    return of_hosts | case | count | databases | ({"neighbours": "yes"} if has_neighbours else {})


def case_keys_of(of_recipe: Labels, in_force: Labels) -> set[str]:
    return (of_recipe.keys() - DURATIONS) | (in_force.keys() & UNSAID.keys())


def refuse_false_labels(given: Labels, of_recipe: Labels, of_launch: Labels) -> None:
    refuse_part_labels(given)
    true = of_recipe | {key: of_launch.get(key, value) for key, value in UNSAID.items()}
    for key, value in given.items():
        if key not in _REPLACEABLE and true.get(key, value) != value:
            cause = f"The label {key}={value} contradicts the run, which has {key}={true[key]}."
            advice = "Leave the label out." if key in UNSAID else "Set the parameter instead."
            raise Invalid(f"{cause} {advice}", code="false_label", fields={"labels": cause})


def refuse_part_labels(given: Labels) -> None:
    if reserved := sorted(given.keys() & {*PART_LABELS, "source"} - {"target"}):
        cause = f"The label {reserved[0]} tells the parts of one trial apart, so it comes from the files."
        advice = "Assign roles to devices instead." if reserved[0] == "role" else "Use another name."
        raise Invalid(f"{cause} {advice}", code="reserved_label", fields={"labels": cause})
