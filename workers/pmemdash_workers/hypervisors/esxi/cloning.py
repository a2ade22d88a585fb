"""Makes a VM from a template."""

from pmemdash_workers.errors import HostError
from pmemdash_workers.hypervisors.base import CloneSpec
from pmemdash_workers.hypervisors.esxi import tasks
from pmemdash_workers.hypervisors.esxi.hardware import MIB
from pmemdash_workers.hypervisors.esxi.host import Host
from pmemdash_workers.hypervisors.esxi.machines import Machine, datastore_in
from pmemdash_workers.hypervisors.esxi.properties import Found, read, read_all
from pmemdash_workers.hypervisors.esxi.sdk import vim
from pmemdash_workers.hypervisors.esxi.specs import clone_spec


def clone(host: Host, spec: CloneSpec, instance_id: str) -> Machine:
    host.require("clone", f"create {spec.name}")
    _check_shape(host, spec)
    template = _find_template(host, spec)
    # A task does not say what it will make, so any clone of the template may be an earlier try at this one.
    tasks.await_earlier(host.session, template.ref, "clone")
    if host.find_anywhere(spec.vm_id) is None:
        pool = read(host.session, host.found["parent"], ["resourcePool"])["resourcePool"]
        store = _choose_datastore(host, spec, template)
        request = clone_spec(spec, template, instance_id, host=host.ref, pool=pool, datastore=store.ref)
        name = spec.name.replace("%", "%25").replace("/", "%2f").replace("\\", "%5c")
        tasks.run_task(
            host.session,
            lambda: template.ref.CloneVM_Task(template.found["parent"], name, request),
            f"clone {template.name} as {spec.name}",
            tasks.COPYING_S,
        )
    vm = host.find_anywhere(spec.vm_id)
    if vm is None or vm.created_by != instance_id:
        message = f"vSphere has no VM with the id {spec.vm_id} that bears pmemdash's mark."
        raise HostError("clone_unmarked", message, f"Look for {spec.name} in vSphere, and remove it there.")
    return vm


def _check_shape(host: Host, spec: CloneSpec) -> None:
    if spec.template is None:
        raise HostError("no_template", "ESXi makes a VM from a template, not from a disk image.", "Name a template.")
    if spec.memory_bytes and spec.memory_bytes % (4 * MIB):
        raise HostError("bad_size", "On ESXi a VM's memory is a multiple of 4 MiB.", "Round it.")
    nodes = [node.id for node in host.hardware.numa]
    if spec.numa_node is not None and spec.numa_node not in nodes:
        message = f"{host.name} has no NUMA node {spec.numa_node}."
        raise HostError("no_numa_node", message, f"Its nodes are: {', '.join(map(str, nodes)) or 'none'}.")


def _find_template(host: Host, spec: CloneSpec) -> Machine:
    """It may be on any host of the vCenter. Names are unique only within a folder."""
    everywhere = read_all(host.session, vim.VirtualMachine, ["name", "runtime.host", "config.instanceUuid"])
    named = [one for one in everywhere if one["config.instanceUuid"] and spec.template in _names(one)]
    named = [one for one in named if one["runtime.host"] == host.ref] or named
    if not named:
        message = f"vCenter shows no template or VM called {spec.template}."
        raise HostError("no_template", message, "Check the name, and that the vSphere user has a role on it.")
    if len(named) > 1:
        ids = ", ".join(one["config.instanceUuid"] for one in named)
        raise HostError("no_template", f"Several VMs are called {spec.template}.", f"Give the id instead: {ids}.")
    return host.read_machine(named[0].ref)


def _names(vm: Found) -> tuple[str, str]:
    return vm.name, vm["config.instanceUuid"]


def _choose_datastore(host: Host, spec: CloneSpec, template: Machine) -> Found:
    """Unless one is named: the template's if this host reaches it, or else the emptiest."""
    if spec.datastore or not host.ordinary_datastores:
        return host.ordinary_datastore(spec.datastore)
    beside = datastore_in(template.home)
    return max(host.ordinary_datastores, key=lambda store: (store.name == beside, store["summary"].freeSpace))
