"""Waits until a guest answers over SSH."""

import time
import uuid

from pmemdash.hosts.inventory import Vm
from pmemdash_workers.access import system_for
from pmemdash_workers.errors import AccessDenied, HostError, HostUnreachable
from pmemdash_workers.guests import host_keys
from pmemdash_workers.guests.guest import Guard, Guest, unguarded

_MOST_ADDRESSES = 4  # a guest with containers reports dozens
_LONGEST_PAUSE_S = 3
# While a guest boots, sshd may be up before the user's key or the guest agent is. Few tries, or the account may lock.
_REFUSAL_PATIENCE_S = 90
_REFUSAL_PAUSE_S = 15


class NoAddress(HostUnreachable):
    def __init__(self, vm: Vm, platform: str) -> None:
        super().__init__(f"The VM {vm.name} is on, but reports no address.")
        reporter = "VMware Tools (open-vm-tools)" if platform == "esxi" else "the guest agent (qemu-guest-agent)"
        self.code = "no_address"
        self.advice = f"Check that it boots, has a network, and runs {reporter}. Or give the target a fixed address."


def reach_guest(target_id: uuid.UUID, *, patience_s: float, guard: Guard = unguarded, just_created: bool = False) -> Vm:
    """Stores the VM, its address and its host key as they are found. With no patience it tries once."""
    guest = Guest(target_id, guard)
    began = time.monotonic()
    refused_at = None
    while True:
        try:
            return _try(guest, just_created)
        except HostUnreachable:
            waited_s = time.monotonic() - began
            if waited_s >= patience_s:
                raise
            pause_s = min(0.5 + waited_s / 10, _LONGEST_PAUSE_S)
        except AccessDenied:
            refused_at = refused_at or time.monotonic()
            pause_s = _REFUSAL_PAUSE_S
            if time.monotonic() + pause_s > min(began + patience_s, refused_at + _REFUSAL_PATIENCE_S):
                raise
        time.sleep(pause_s)


def _try(guest: Guest, just_created: bool) -> Vm:
    vm = guest.vm()
    with guest.edit() as (_, target):
        endpoint = host_keys.endpoint_of(target)
    if vm.power != "on":
        raise HostError("vm_off", f"The VM {vm.name} is {vm.power}.", "Power it on.")
    if target.fixed_address:
        addresses = [endpoint.address]
    else:
        addresses = sorted(vm.addresses, key=lambda address: address != endpoint.address)[:_MOST_ADDRESSES]
    if not addresses:
        raise NoAddress(vm, target.host.kind)

    host_keys.settle(guest, addresses, trust_first_sight=just_created)
    with guest.edit() as (_, target):
        system = system_for(target)
    system.read_clock()  # on the shared connection, which a reboot may have left dead
    return vm
