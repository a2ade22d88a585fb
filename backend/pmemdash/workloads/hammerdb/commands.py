"""The two scripts: one provides the schema, the other runs the timed test."""

import math
import re
from dataclasses import replace

from pmemdash.workloads.base import Command, Placement
from pmemdash.workloads.hammerdb import tcl
from pmemdash.workloads.hammerdb.dialects import DIALECTS, login_variables, schema_queries, setting_variables
from pmemdash.workloads.hammerdb.login import Login
from pmemdash.workloads.hammerdb.params import HammerDbParams

LOG = "hammerdb.log"
END_FILE = "hammerdb.end"
_SLOWEST_WAREHOUSE_S = 300
_GRACE_S = 1800  # for Oracle's snapshots and the time profile
_USUAL_USER_DELAY_MS = 500
_RATE = re.compile(r"^\r?Transactions a second: (\d+\.\d\d)", re.MULTILINE)


def provide_schema(params: HammerDbParams, login: Login, placement: Placement) -> Command:
    """Builds it where there are no tables. Fails unless it is then whole, and has the warehouses of the label."""
    variables = {
        **setting_variables(params, login, params.runtime // 60),
        **login_variables(login, params.odbc_driver),
        "log_name": "schema.log",
        "schema": login.schema,
        "warehouses": params.warehouses,
        "may_build": int(params.build == "if-absent"),
        "queries": schema_queries(login),
    }
    text = tcl.script(variables, (DIALECTS[login.dbms].script, "schema"), ("configure", "provide_schema"))
    deadline_s = 3600 + params.warehouses * _SLOWEST_WAREHOUSE_S
    return tcl.command("schema", "Checking or building the schema", text, placement, login.secrets, deadline_s)


def timed_run(params: HammerDbParams, login: Login, placement: Placement, spare_s: int | None = None) -> Command:
    """With `spare_s`, it goes on for that much longer unless END_FILE appears."""
    minutes = math.ceil((params.runtime + (spare_s or 0)) / 60)
    variables = {
        **setting_variables(params, login, minutes),
        "log_name": LOG,
        "users": params.users,
        # They start one after the other, and all must be at work well before the ramp-up ends.
        "user_delay_ms": max(1, min(_USUAL_USER_DELAY_MS, params.ramp_time * 500 // params.users)),
        "end_file": "" if spare_s is None else END_FILE,
    }
    text = tcl.script(variables, ("timed",), ("configure", "timed_run"))
    deadline_s = params.ramp_time + minutes * 60 + _GRACE_S
    command = tcl.command("tprocc", "Running HammerDB", text, placement, login.secrets, deadline_s)
    return replace(command, measured=True, expected_s=params.ramp_time + params.runtime, results=(LOG,))


def rates(console: str) -> list[float]:
    return [float(rate) for rate in _RATE.findall(console)]
