"""The counters of perfmon and esxtop that keep their path as their name."""

import re

from pmemdash.analysis.validity.subject import Subject


def by_instance(subject: Subject, group: str, name: str) -> dict[str, float]:
    """The means of one counter. `group` is a regular expression. A counter with no instances is under ''."""
    path = re.compile(rf"(?:^|\\){group}(?:\((?P<instance>.*)\))?\\{re.escape(name)}$", re.IGNORECASE)
    found = ((path.search(row.metric), row.value) for row in subject.measurements if "\\" in row.metric)
    return {match["instance"] or "": value for match, value in found if match}


def of_measured_vms(subject: Subject, group: str, name: str, world: str = "") -> list[tuple[str, float]]:
    """An esxtop counter by VM, from instances such as `1234:db` or `1234:db:1240:vmx-vcpu-0:db`.

    A launch knows which VMs it measured. In an upload, any may be the one.
    """
    ours = {(server.host.get("vm") or {}).get("name") for server in subject.servers}
    values = [
        (instance.split(":")[1], value)
        for instance, value in by_instance(subject, group, name).items()
        if ":" in instance and world in instance
    ]
    return [(vm, value) for vm, value in values if not ours or vm in ours]
