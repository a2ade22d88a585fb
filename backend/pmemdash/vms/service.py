"""Making guests targets, by creating a VM or by adding one that exists, and editing them."""

import re
import uuid

from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.core.errors import Conflict, Invalid, NotFound
from pmemdash.core.schemas import as_uuid
from pmemdash.hosts import checks, logins, usage, volumes
from pmemdash.hosts.inventory import Inventory, Vm
from pmemdash.hosts.login_schemas import LoginIn
from pmemdash.hosts.models import Host, SshEndpoint, Target
from pmemdash.hosts.service import LOCAL, claim_name
from pmemdash.jobs.models import Job
from pmemdash.jobs.service import changes_under_way, start_job
from pmemdash.vms import obstacles
from pmemdash.vms.provisions import plan_volume, promised_devices, refusals_as_errors
from pmemdash.vms.schemas import Clone, TargetIn, TargetPatch, VmIn
from pmemdash.vms.stored import is_changed, require_inventory
from pmemdash.workloads.fields import size_bytes


def create_vm(db: Session, host: Host, spec: VmIn) -> Job:
    usage.lock(db, host)
    logins.require_trusted_host(host)
    inventory = require_inventory(host)
    claim_name(db, spec.name)
    clone = Clone(
        vm_id=str(uuid.uuid4()),
        memory_bytes=size_bytes(spec.memory) if spec.memory else None,
        **spec.model_dump(include={"name", "template", "image", "vcpus", "numa_node", "datastore"}),
    )
    system = spec.system or next((vm.guest_os for vm in inventory.vms if vm.name == spec.template), None)
    target = Target(name=spec.name, vm_id=clone.vm_id, created=True, system=system or "linux")
    devices = [plan_volume(target, storage) for storage in spec.volumes]
    with refusals_as_errors():
        obstacles.check_clone(inventory, clone, devices, promised_devices(db, host))
    target.ssh = logins.guest_endpoint(host, spec.login)
    host.targets.append(target)
    return start_job(db, "create_vm", target, clone.model_dump())


def add_target(db: Session, host: Host, spec: TargetIn) -> Target:
    usage.lock(db, host)
    vm = _find_vm(host, require_inventory(host), spec.vm)
    if vm.is_template:
        raise Invalid(f"{vm.name} is a template. Create a VM from it instead.", code="vm_is_template")
    if known := db.scalar(select(Target.name).where(Target.vm_id == vm.id)):
        raise Conflict(f"{vm.name} is already the target {known}.", code="already_a_target")
    if any(job.input.get("id") == vm.id for job in changes_under_way(db, host.id)):
        raise Conflict(f"{vm.name} is being removed as a leftover.", code="host_busy")
    name = spec.name or _name_after(vm)
    claim_name(db, name)
    endpoint = logins.guest_endpoint(host, spec.login)
    endpoint.address = spec.address or ""
    _set_jump(host, endpoint, spec.jump)
    target = Target(
        name=name,
        vm_id=vm.id,
        system=spec.system or vm.guest_os or "linux",
        ssh=endpoint,
        fixed_address=spec.address is not None,
        changes_allowed=spec.changes_allowed,
    )
    host.targets.append(target)
    checks.check_target_if_possible(db, target)
    return target


def _find_vm(host: Host, inventory: Inventory, name_or_id: str) -> Vm:
    found = [vm for vm in inventory.vms if name_or_id in (vm.id, vm.name)]
    if not found:
        raise NotFound(
            f"{host.name} has no VM {name_or_id!r}. `pmemdash host inventory {host.name}` shows those that its last "
            "check found.",
            code="no_such_vm",
        )
    if len(found) > 1:
        ids = ", ".join(vm.id for vm in found)
        raise Conflict(f"{host.name} has several VMs called {name_or_id}. Give one's id: {ids}.", code="ambiguous_vm")
    return found[0]


def _name_after(vm: Vm) -> str:
    name = re.sub(r"[^A-Za-z0-9._-]+", "-", vm.name).strip("._-")[:63]
    if not name or as_uuid(name):
        cause = f"No target name can be made from {vm.name!r}. Give one."
        raise Invalid(cause, code="name_needed", fields={"name": cause})
    return name


def _set_jump(host: Host, endpoint: SshEndpoint, jump: LoginIn | None) -> None:
    if jump and host.kind == "kvm":
        cause = f"A KVM guest is reached through {host.name} itself, so it takes no jump host."
        raise Invalid(cause, code="wrong_kind", fields={"jump": cause})
    endpoint.jump = logins.apply_login(endpoint.jump, jump, "jump") if jump else None


def edit_target(db: Session, target: Target, patch: TargetPatch) -> None:
    usage.lock(db, target)
    given = patch.model_fields_set
    if target.name == LOCAL or (target.ssh is None and given - {"work_dir"}):
        raise Conflict(f"{target.name} is a native host. Edit the host instead.", code="wrong_kind")
    if "work_dir" in given:
        volumes.set_work_dir(target, patch.work_dir)
    if patch.changes_allowed is not None:
        _allow_changes(db, target, patch.changes_allowed)
    if target.ssh and given & {"login", "address", "jump"}:
        _edit_login(target, target.ssh, patch)
    if given - {"changes_allowed"}:
        checks.check_target_if_possible(db, target)


def _allow_changes(db: Session, target: Target, allowed: bool) -> None:
    if not allowed:
        if target.created:
            raise Conflict(f"pmemdash created {target.name}, so it may always change it.", code="created_vm")
        usage.refuse_while_used(db, target)
        if is_changed(target):
            raise Conflict(f"{target.name} has been changed. Put it back first.", code="not_restored")
    target.changes_allowed = allowed


def _edit_login(target: Target, endpoint: SshEndpoint, patch: TargetPatch) -> None:
    login = patch.login
    elsewhere = patch.jump or patch.address not in (None, endpoint.address) or (login and login.port != endpoint.port)
    # A pin keeps the credentials from any other server. A created VM without one is trusted at first sight.
    if elsewhere and target.created and not endpoint.host_key and not (login and (login.private_key or login.password)):
        cause = f"{target.name} has no pinned key yet, so a new address needs its key or password again."
        raise Invalid(cause, code="credentials_needed", fields={"login": cause})
    if login:
        logins.guest_endpoint(target.host, login, endpoint)
    if "address" in patch.model_fields_set and (patch.address or target.fixed_address):
        endpoint.address, target.fixed_address = patch.address or "", patch.address is not None
    if "jump" in patch.model_fields_set:
        _set_jump(target.host, endpoint, patch.jump)
    if elsewhere:
        endpoint.offered_host_key = None
    target.report = None
