"""What the failures of HammerDB and its database libraries mean."""

import re

from pmemdash.workloads.sql import advice

_ADVICE = (
    (
        r"Failed to load|couldn't load (file|library)|can't find package|Oratcl_Init|Can't open lib|IM002",
        "Install the database's client library where HammerDB runs; its command librarycheck tells what is missing. "
        "For SQL Server, check odbc_driver.",
    ),
    (r"ORA-01017|Login failed for user", "Check the database's users and passwords."),
    (r"ORA-125\d\d|ORA-12154|Login timeout expired", "Check the database's address, port and service name."),
    (r"ORA-00942", "Give the database an administrator who may read the dba_ views, such as system."),
    (r"ORA-0165[2-4]|ORA-00959", "Check that the tablespace exists, and has room."),
)


def advise(output: str) -> str | None:
    return next((text for pattern, text in _ADVICE if re.search(pattern, output)), None) or advice.advise(output)
