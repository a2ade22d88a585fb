"""Finds which of a guest's addresses is the way in, and settles the host key there. No credential is sent to it."""

from collections.abc import Sequence
from dataclasses import replace

from pmemdash.core.ssh_keys import fingerprint
from pmemdash.hosts.models import SshEndpoint, Target
from pmemdash_workers.errors import AccessDenied, HostError, HostUnreachable
from pmemdash_workers.guests.guest import Guest
from pmemdash_workers.transports.registry import target_login
from pmemdash_workers.transports.ssh_connection import Connection, Login


def endpoint_of(target: Target) -> SshEndpoint:
    if target.ssh is None:
        raise HostError("no_login", f"{target.name} has no login.", "Give it one on the Hosts page.")
    return target.ssh


def settle(guest: Guest, addresses: Sequence[str], *, trust_first_sight: bool) -> None:
    """Afterwards the target's address is one that showed the pinned key."""
    with guest.edit() as (_, target):
        endpoint = endpoint_of(target)
        endpoint.address = endpoint.address or addresses[0]
        login, has_own_jump = target_login(target), endpoint.jump_id is not None
    assert login is not None
    if has_own_jump and login.jump:
        _settle_jump(guest, login.jump)

    seen = _read_keys(login, addresses)
    trusted = {login.host_key}
    if trusted.isdisjoint(seen.values()):
        hypervisor, vm_id = guest.hypervisor()
        trusted = set(hypervisor.guest_host_keys(vm_id))
        if not trusted and trust_first_sight and login.host_key is None:
            trusted = set(seen.values())
    address = next((address for address, key in seen.items() if key in trusted), next(iter(seen)))
    key = seen[address]

    with guest.edit() as (_, target):
        endpoint = endpoint_of(target)
        if not target.fixed_address:
            endpoint.address = address
        if key in trusted or key == endpoint.host_key:  # an admin may have confirmed it meanwhile
            endpoint.host_key, endpoint.offered_host_key = key, None
            return
        endpoint.offered_host_key = key
    raise _not_trusted(replace(login, address=address), key)


def _read_keys(login: Login, addresses: Sequence[str]) -> dict[str, str]:
    """By address, up to the first that shows the pinned key. Without a pin, the first that answers."""
    seen: dict[str, str] = {}
    silences = []
    for address in addresses:
        try:
            seen[address] = Connection(replace(login, address=address)).read_host_key()
        except HostUnreachable as silence:
            silences.append(silence)
            continue
        if login.host_key in (None, seen[address]):
            break
    if not seen:
        raise silences[0]
    return seen


def _settle_jump(guest: Guest, jump: Login) -> None:
    key = Connection(jump).read_host_key()
    with guest.edit() as (_, target):
        endpoint = endpoint_of(target).jump
        if endpoint is None:
            return
        endpoint.offered_host_key = None if key == endpoint.host_key else key
    if endpoint.offered_host_key:
        raise _not_trusted(jump, key)


def _not_trusted(login: Login, key: str) -> AccessDenied:
    advice = "Compare it with `ssh-keygen -lf` of the keys in /etc/ssh there, and confirm it on the Hosts page."
    offered = f"{login.place} offered the host key {fingerprint(key)}"
    if login.host_key is None:
        return AccessDenied("host_key_unconfirmed", f"{offered}, which is not confirmed.", advice)
    message = f"{offered}, and {fingerprint(login.host_key)} is pinned. No credential was sent."
    return AccessDenied("host_key_changed", message, advice)
