"""Which targets can take part in one run."""

from collections.abc import Sequence
from itertools import combinations

from pmemdash.core.errors import Invalid
from pmemdash.hosts.models import Target
from pmemdash.runs.loads import Load, refuse
from pmemdash.workloads.recipe import is_measured


def check_company(targets: Sequence[Target]) -> None:
    for one, other in combinations(targets, 2):
        both = f"{one.name} and {other.name}"
        if one is other:
            cause = f"{one.name} is named twice. A target is one server, one server's client, or one neighbour."
            raise Invalid(cause, code="target_twice")
        if one.host.site != other.host.site:
            cause = f"{both} are in different sites, and one worker has to reach both."
            raise Invalid(f"{cause} Pick targets in the site {one.host.site}.", code="other_site")
        if one.host.machine_id == other.host.machine_id and one.host_id != other.host_id:
            cause = f"{both} are on different boots of one machine, so they are never up together."
            raise Invalid(cause, code="same_machine")


def check_idle(targets: Sequence[Target]) -> None:
    for target in targets:
        if target.vm_id is None:
            raise refuse("not_a_guest", f"{target.name} is no VM, so it cannot be powered on.", "powered_on")


def check_lockstep(servers: Sequence[Load]) -> None:
    first, *others = servers
    for other in others:
        if list(map(is_measured, first.recipe.run)) != list(map(is_measured, other.recipe.run)):
            cause = (
                f"{first.target.name} and {other.target.name} take different steps, so they cannot measure together."
            )
            raise refuse("cases_differ", f"{cause} Give both an existing database, or neither.", "together")
