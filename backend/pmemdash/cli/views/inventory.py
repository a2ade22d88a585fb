"""A hypervisor's hardware, datastores, VMs and leftovers."""

from pmemdash.cli import output
from pmemdash.cli.output import Document
from pmemdash.cli.views.values import size

_PMEM_MODES = {"app_direct": "App Direct", "memory_mode": "Memory Mode", "mixed": "App Direct and Memory Mode"}
_DEVICES = {"disk": "disk", "pmem_disk": "PMEM disk", "nvdimm": "NVDIMM"}
_ABILITIES = {
    "change_vms": "Change VMs",
    "clone": "Clone",
    "migrate": "Migrate",
    "pmem": "Give VMs PMEM",
    "host_collectors": "Record on the host",
    "host_logs": "Read its logs",
}


def _joined(*parts: object) -> str:
    return ", ".join(str(part) for part in parts if part)


def _with_free(total: int | None, free: int | None) -> str:
    return _joined(size(total or None), total and free is not None and f"{size(free)} free")


def device_words(vm: Document) -> str:
    return ", ".join(
        f"{'emulated ' if each['emulated'] else ''}{_DEVICES[each['kind']]} {size(each['size_bytes'])}".rstrip()
        for each in vm["devices"]
    )


def shape_words(vm: Document) -> str:
    return _joined(
        vm["vcpus"] and f"{vm['vcpus']} vCPU",
        size(vm["memory_bytes"]),
        vm["numa_nodes"] and f"node {vm['numa_nodes']}",
        vm["emulated_cpu"] and "software emulation",
    )


def hardware_fields(hardware: Document, free_memory_bytes: int | None = None) -> dict[str, str]:
    pmem = hardware["pmem"]
    return {
        "Hypervisor": _joined(hardware["product"], hardware["build"]),
        "Model": _joined(hardware["model"], hardware["bios_version"] and f"BIOS {hardware['bios_version']}"),
        "Processor": _joined(hardware["cpu_model"], hardware["threads"] and f"{hardware['threads']} threads"),
        "NUMA node ids": ", ".join(str(node["id"]) for node in hardware["numa"]),
        "Memory": _with_free(hardware["memory_bytes"], free_memory_bytes),
        "PMEM": _joined(
            _PMEM_MODES.get(pmem["mode"], pmem["mode"]), _with_free(pmem["capacity_bytes"], pmem["free_bytes"])
        ),
    }


def show_inventory(inventory: Document) -> None:
    output.fields(hardware_fields(inventory["hardware"], inventory["free_memory_bytes"]))
    _table(
        ("Cannot", "Why"),
        [(_ABILITIES.get(limit["ability"], limit["ability"]), limit["reason"]) for limit in inventory["limits"]],
    )
    _table(
        ("Datastore", "Type", "Medium", "Size", "Free"),
        [
            (each["name"], each["type"], each["medium"] or "", size(each["capacity_bytes"]), size(each["free_bytes"]))
            for each in inventory["datastores"]
        ],
    )
    _table(("VM", "Power", "Target", "Shape", "Devices", "Address"), [_vm_row(vm) for vm in inventory["vms"]])
    show_leftovers(inventory["leftovers"])


def _vm_row(vm: Document) -> tuple[str, ...]:
    power = "template" if vm["is_template"] else vm["power"]
    return vm["name"], power, vm["target"] or "", shape_words(vm), device_words(vm), "".join(vm["addresses"][:1])


def show_leftovers(leftovers: list[Document]) -> None:
    _table(("Leftover", "Kind", "Size"), [(each["name"], each["kind"], size(each["size_bytes"])) for each in leftovers])


def _table(headers: tuple[str, ...], rows: list[tuple[str, ...]]) -> None:
    if rows:
        output.say()
        output.table(headers, rows, figures={"Size", "Free"}, whole={headers[0]})
