"""Targets and their volumes."""

from pmemdash.cli import output
from pmemdash.cli.output import Document
from pmemdash.cli.views.checks import login_fields, show_next, show_trouble, state
from pmemdash.cli.views.environment import system_fields
from pmemdash.cli.views.inventory import device_words, shape_words
from pmemdash.cli.views.notes import show_failure
from pmemdash.cli.views.values import size


def show_targets(targets: list[Document]) -> None:
    if not targets:
        output.say("No targets yet. Register a host with `pmemdash host add`.")
        return
    rows = [(each["name"], each["host"], each["platform"], _volume_names(each), state(each)) for each in targets]
    output.table(("Target", "Host", "Platform", "Volumes", "State"), rows, whole={"Target"})


def show_target(target: Document) -> None:
    facts, vm, job = target["facts"] or {}, target["vm"], target["job"]
    output.say((f"{target['name']}  ", "bold"), state(target))
    output.fields(
        {
            "Host": f"{target['host']} ({target['platform']})",
            "VM": vm and ", ".join(filter(None, (vm["name"], vm["power"], shape_words(vm)))),
            "Devices": vm and device_words(vm),
            "Changes": target["ssh"] and _changes(target),
            "Doing": (job["doing"] or "Waiting for a worker") if job and not job["finished_at"] else None,
            **login_fields(target),
            **system_fields(facts),
            "fio engines": ", ".join(facts.get("fio_engines", [])),
            "Work folder": target["work_dir"],
        }
    )
    show_volumes(target["volumes"])
    show_trouble(target["report"])
    if job and job["failure"] and job["failure"] != (target["report"] or {}).get("failure"):
        show_failure("Its last job", job["failure"])
    if target["state"] == "needs_host_key":
        show_next("To confirm its key", f"pmemdash target trust {target['name']}")


def _changes(target: Document) -> str:
    if target["created"]:
        return "allowed, since pmemdash created it"
    if target["changed"]:
        return "allowed, and not put back yet"
    return "allowed" if target["changes_allowed"] else "not allowed"


def _volume_names(target: Document) -> str:
    return ", ".join(map(_volume_name, target["volumes"])) or "none"


def _volume_name(volume: Document) -> str:
    return f"{volume['name']}{' (default)' if volume['is_default'] else ''}"


def show_volumes(volumes: list[Document]) -> None:
    rows = []
    for volume in volumes:
        facts = volume["facts"] or {}
        kind = "raw device" if volume["kind"] == "device" else facts.get("filesystem") or ""
        kind += ", DAX" if facts.get("dax") else ""
        kind = "not prepared" if volume["provision"] and not volume["provision"]["ready"] else kind
        rows.append((_volume_name(volume), volume["storage"], volume["path"], kind, size(facts.get("free_bytes"))))
    if rows:
        output.say()
        output.table(("Volume", "Storage", "Path", "Type", "Free"), rows, figures={"Free"}, whole={"Volume"})
