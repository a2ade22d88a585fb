"""A program that a launch names by its path runs as the target's login. Like a custom command, it is for admins."""

from pmemdash.core.errors import Forbidden
from pmemdash.runs.launch_schemas import PreviewIn
from pmemdash.workloads.programs import own_programs
from pmemdash.workloads.registry import WORKLOADS


def require_admin_for_programs(spec: PreviewIn, role: str) -> None:
    if role == "admin":
        return
    loads = {"": (spec.workload, spec.params)}
    loads |= {f"neighbours.{n}.": (one.workload, one.params) for n, one in enumerate(spec.neighbours)}
    for field, (name, params) in loads.items():
        if name in WORKLOADS and (named := own_programs(WORKLOADS[name].params, params)):
            cause = (
                f"Only an admin may set `{named[0]}` of {name}: it names a program, which would run as the target's "
                "login. Leave it out, or ask an admin."
            )
            raise Forbidden(cause, code="program_needs_admin", fields={f"{field}params.{named[0]}": cause})
