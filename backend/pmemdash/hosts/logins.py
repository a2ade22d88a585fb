"""SSH logins: their sealed credentials and their pinned host keys."""

from sqlalchemy.orm import object_session

from pmemdash.core.errors import Conflict, Invalid
from pmemdash.core.secrets import seal, unseal
from pmemdash.core.ssh_keys import fingerprint, load_private_key
from pmemdash.hosts.login_schemas import AccountIn, GuestLoginIn, Hop, HostKey, LoginIn, OfferedKey, SshIn
from pmemdash.hosts.models import Host, SshEndpoint, Target
from pmemdash.jobs.service import changes_under_way
from pmemdash.vms.stored import stored_vm
from pmemdash.vsphere.certificates import require_trusted


def _seal_credentials(spec: AccountIn, stored: bytes | None, field: str) -> tuple[str, bytes]:
    """The kind of credentials, and their sealed form. The stored ones are kept if none are given."""

    def refuse(name: str, cause: str) -> Invalid:
        return Invalid(f"{field}.{name}: {cause}", code="bad_credentials", fields={f"{field}.{name}": cause})

    secrets = {"private_key": spec.private_key, "passphrase": spec.passphrase, "password": spec.password}
    given = {name: secret.get_secret_value() for name, secret in secrets.items() if secret}
    if "private_key" in given:
        try:
            load_private_key(given["private_key"], given.get("passphrase"))
        except ValueError as error:
            raise refuse("private_key", str(error)) from error
    elif "password" not in given:
        if stored is None:
            raise refuse("private_key", "give a private key or a password")
        given = unseal(stored)
    if isinstance(spec, GuestLoginIn) and spec.sudo_password:
        given["sudo_password"] = spec.sudo_password.get_secret_value()
    return "key" if "private_key" in given else "password", seal(given)


def _apply_account(endpoint: SshEndpoint, spec: AccountIn, field: str) -> None:
    endpoint.auth, endpoint.sealed_credentials = _seal_credentials(spec, endpoint.sealed_credentials, field)
    endpoint.port, endpoint.username = spec.port, spec.username
    endpoint.sudo = isinstance(spec, GuestLoginIn) and spec.sudo


def apply_login(endpoint: SshEndpoint | None, spec: LoginIn, field: str) -> SshEndpoint:
    endpoint = endpoint or SshEndpoint()
    if (endpoint.address, endpoint.port) != (spec.address, spec.port):
        endpoint.host_key = endpoint.offered_host_key = None
    _apply_account(endpoint, spec, field)
    endpoint.address = spec.address
    return endpoint


def apply_ssh(endpoint: SshEndpoint | None, spec: SshIn) -> SshEndpoint:
    jump = apply_login(endpoint.jump if endpoint else None, spec.jump, "ssh.jump") if spec.jump else None
    endpoint = apply_login(endpoint, spec, "ssh")
    endpoint.jump = jump
    return endpoint


def set_guest_login(host: Host, spec: GuestLoginIn | None) -> None:
    if spec is None:
        host.guest_login = host.sealed_guest_credentials = None
        return
    auth, host.sealed_guest_credentials = _seal_credentials(spec, host.sealed_guest_credentials, "guest_login")
    host.guest_login = {"username": spec.username, "port": spec.port, "auth": auth, "sudo": spec.sudo}


def guest_endpoint(host: Host, spec: GuestLoginIn | None, endpoint: SshEndpoint | None = None) -> SshEndpoint:
    """A guest's own login, or else a copy of its host's for guests. A pin stays, since the VM is the same."""
    if spec is not None:
        endpoint = endpoint or SshEndpoint(address="")
        _apply_account(endpoint, spec, "login")
        return endpoint
    if host.guest_login is None:
        cause = f"{host.name} has no login for its guests. Give one for this VM, or add one to the host."
        raise Invalid(cause, code="no_guest_login", fields={"login": cause})
    return SshEndpoint(address="", sealed_credentials=host.sealed_guest_credentials, **host.guest_login)


def hops(owner: Host | Target) -> list[tuple[Hop, SshEndpoint]]:
    """The SSH servers that are stored with a host or a guest, in the order in which they are passed."""
    if owner.ssh is None:
        return []
    return [("jump", owner.ssh.jump), ("host", owner.ssh)] if owner.ssh.jump else [("host", owner.ssh)]


def keys_are_pinned(owner: Host | Target) -> bool:
    return all(endpoint.host_key for _, endpoint in hops(owner))


def require_pinned_keys(owner: Host | Target) -> None:
    if not keys_are_pinned(owner):
        raise Conflict(
            f"The host key of {owner.name} is not confirmed. An admin can confirm it on the Hosts page, or with "
            f"`pmemdash {'host' if isinstance(owner, Host) else 'target'} trust {owner.name}`.",
            code="host_key_unconfirmed",
        )


def require_trusted_host(host: Host) -> None:
    if host.vsphere:
        require_trusted(host.vsphere)
    require_pinned_keys(host)


def require_ready(target: Target) -> None:
    """Refuse a launch on a target that nothing may log in to, or whose VM is coming or going."""
    require_trusted_host(target.host)
    if target.vm_id is None:
        return
    db = object_session(target)
    assert db is not None
    kinds = {job.kind for job in changes_under_way(db, target.host_id) if job.target_id == target.id}
    if "create_vm" in kinds:
        raise Conflict(f"{target.name} is still being created. Launch when it is ready.", code="target_not_ready")
    if "remove_target" in kinds:
        raise Conflict(f"{target.name} is being removed. Pick another target.", code="target_not_ready")
    if not keys_are_pinned(target) and (vm := stored_vm(target)) and vm.power != "on":
        raise Conflict(
            f"The VM of {target.name} is {vm.power}. Power it on, so that its host key can be read. Then an admin can "
            f"confirm that on the Hosts page, or with `pmemdash target trust {target.name}`.",
            code="vm_off",
        )
    require_pinned_keys(target)


def describe_key(public_key: str) -> HostKey:
    return HostKey(type=public_key.split()[0], fingerprint=fingerprint(public_key))


def offered_key(owner: Host | Target) -> OfferedKey | None:
    for hop, endpoint in hops(owner):
        if endpoint.offered_host_key:
            replaces = fingerprint(endpoint.host_key) if endpoint.host_key else None
            return OfferedKey(hop=hop, replaces=replaces, **dict(describe_key(endpoint.offered_host_key)))
    return None


def pin_offered_key(owner: Host | Target, confirmed: str) -> None:
    endpoint = next((endpoint for _, endpoint in hops(owner) if endpoint.offered_host_key), None)
    if endpoint is None or endpoint.offered_host_key is None:
        advice = "Fetch its key first." if isinstance(owner, Host) else "Check it first."
        raise Conflict(f"{owner.name} has no key waiting to be confirmed. {advice}", code="no_offered_key")
    offered = fingerprint(endpoint.offered_host_key)
    if confirmed != offered:
        raise Conflict(
            f"{endpoint.address} offered {offered}, not {confirmed}. Nothing was pinned. Compare it with "
            "`ssh-keygen -lf` of the keys in /etc/ssh on that machine.",
            code="fingerprint_mismatch",
        )
    endpoint.host_key, endpoint.offered_host_key = endpoint.offered_host_key, None
