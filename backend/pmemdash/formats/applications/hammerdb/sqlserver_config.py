"""The answer of pmemdash's check of a SQL Server database: where its files are, and which configuration that is."""

from pmemdash.formats.base import Parsed, ParseError, Result
from pmemdash.formats.lines import lines, signature
from pmemdash.formats.source import Parser, Source
from pmemdash.metrics.records import Finding


def _read(source: Source, parsed: Parsed) -> None:
    fields: dict[str, list[str]] = {}
    for _, line in lines(source):
        name, _, value = line.partition(": ")
        fields.setdefault(name, []).append(value)
    if "In force" not in fields:
        raise ParseError("it does not say which configuration is in force. It may be cut off")
    found = fields["In force"][-1]
    storage: dict[str, set[str]] = {}
    for file in fields.get("File", []):
        role, _, rest = file.partition(", ")
        storage.setdefault(role, set()).add(rest.partition(", ")[0])
    data, log = (" and ".join(sorted(storage.get(role, {"unknown"}))) for role in ("data", "log"))
    buffer = "on" if "buffer" in storage else "off"
    parsed.facts |= {"config_in_force": found, "data_files": data, "log_files": log, "persistent_log_buffer": buffer}
    if fields.get("Benchmark") == ["none"]:  # else it joins the benchmark's trial
        parsed.results.append(Result("0", {"workload": "sqlserver-check"}, [], {"config_in_force": found}))
    message = f"SQL Server's configuration is {found}: data on {data}, log on {log}, persistent log buffer {buffer}."
    parsed.findings.append(Finding("config_in_force", "info", message))
    if (labelled := fields.get("Labelled", [found])[-1]) != found:
        message = f"The run is labelled config={labelled}, but the configuration in force is {found}."
        parsed.findings.append(Finding("config_contradicted", "error", message))
    if misplaced := fields.get("Misplaced"):
        message = (
            f"{', '.join(misplaced[:3])}: not on the volume that the database is registered with, so the labels "
            "storage and config and the IOPS breakdown may be wrong. Correct the database's volumes."
        )
        parsed.findings.append(Finding("files_misplaced", "warning", message))


PARSER = Parser("sqlserver-config", 1, signature("sql server configuration of "), _read)
