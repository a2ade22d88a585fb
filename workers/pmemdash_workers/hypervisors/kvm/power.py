"""Starts and stops domains."""

import time

from pmemdash_workers.errors import HostError
from pmemdash_workers.hypervisors.kvm.domains import Domain
from pmemdash_workers.hypervisors.kvm.shell import HostShell, virsh

_WAKE = {"shut off": "start", "saved": "start", "paused": "resume", "pmsuspended": "dompmwakeup"}
_ASK_AGAIN_S = 5  # a guest that is still booting does not hear it
_LOOK_S = 0.5


def power_on(shell: HostShell, domain: Domain) -> None:
    if verb := _WAKE.get(domain.state):
        answer = shell.ask(virsh(verb, domain.id))
        if not answer.ok and _state(shell, domain) != "running":
            answer.require(f"start {domain.name}")


def power_off(shell: HostShell, domain: Domain, patience_s: float, force: bool) -> None:
    if domain.power == "off":
        return
    power_on(shell, domain)  # a suspended guest cannot shut down
    end, next_request = time.monotonic() + patience_s, 0.0
    while (now := time.monotonic()) < end or not (next_request or force):
        if now >= next_request:
            shell.ask(virsh("shutdown", domain.id))
            next_request = now + _ASK_AGAIN_S
        time.sleep(_LOOK_S)
        if _state(shell, domain) == "shut off":
            return
    if not force:
        cause = f"{domain.name} did not shut down in {patience_s:.0f} s."
        raise HostError("shutdown_ignored", cause, "Shut it down from inside, or install qemu-guest-agent in it.")
    cut_power(shell, domain)


def cut_power(shell: HostShell, domain: Domain) -> None:
    answer = shell.ask(virsh("destroy", domain.id))
    if "domain is not running" not in answer.errors:
        answer.require(f"power off {domain.name}")


def _state(shell: HostShell, domain: Domain) -> str:
    return shell.virsh("domstate", domain.id, doing=f"read the state of {domain.name}")
