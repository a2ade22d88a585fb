"""What `python -m workers.lab` does."""

import os

from pmemdash.cli.api import Api
from pmemdash.cli.errors import CommandError, ServerAway
from workers.lab import lifecycle, processes, registration, root, state, vcenter
from workers.lab.shell import LabError, say
from workers.lab.state import GUEST, NATIVE_HOST

_HINTS = f"""\
Try:
  pmemdash run fio --study lab --target {NATIVE_HOST} --volume pmem --param size=64m --param runtime=5 --repeat 3 --wait
  pmemdash run fio --study lab --target {GUEST} --volume pmem --param size=64m --param runtime=5 --repeat 3 --wait
  pmemdash compare --study lab --metric iops --by platform --baseline native
Add `--param ioengine=libpmem` to both runs for vPMEM-aware. To move the guest under load:
  pmemdash study apply fio-migration --study moves --bind vm={GUEST} --bind destination=lab-kvm-2 --scale quick --wait
`make lab-down` removes the lab."""


def up(name: str, *, vsphere: bool, owner_pid: int | None) -> None:
    root.look_for_callers_instance()
    try:
        api = Api()
    except ServerAway as error:
        raise LabError(f"{error.detail} `make run`, in another terminal, starts one.") from error
    if not lifecycle.is_up(name):
        registration.remove(api, name)  # what an earlier start left, as after a reboot
        start(name, owner_pid)
    lab = state.load(name)
    if lab is None:
        raise LabError(f"The lab {name} was removed while it started. Start it again.")
    registration.add_hosts(api, lab)
    registration.add_guest(api, lab)
    if vsphere:
        registration.add_vcenter(api, lab, vcenter.start(name))
    say(f"\nThe lab is ready: {api.page_url('/hosts')}")
    if lab.accelerator == "tcg":
        say("This machine has no working KVM, so guests are emulated. They show behaviour, not speed.")
    say(_HINTS)


def down(name: str) -> None:
    folder = state.folder_of(name)
    root.look_for_callers_instance()
    try:
        registration.remove(Api(), name)
    except ServerAway:
        say("No pmemdash is running, so nothing was unregistered. To do that, repeat this once it runs.")
    except CommandError as error:
        way_out = f"To remove the lab regardless: python -m workers.lab stop --name {name}"
        raise LabError(f"The lab stays up. {error.detail}\n{way_out}") from error
    if folder.exists():
        stop(name)
        say(f"The lab {name} is removed.")
    else:
        say(f"There is no lab {name} on this machine.")


def status(name: str) -> bool:
    lab = state.load(name)
    if lab is None:
        say(f"The lab {name} is not up.")
        return False
    running = {node for node, process in processes.recorded(state.folder_of(name)).items() if process.is_alive()}
    for host_name, host in lab.hosts.items():
        condition = "up" if host_name in running else "down"
        say(f"{host_name:<12} {condition:<5} ssh -F {lab.ssh_config} {host_name}   (127.0.0.1:{host.port})")
    if simulator := vcenter.find(name):
        say(f"{registration.VCENTER:<12} up    https://{simulator.address}:{simulator.port}")
    say(f"Guests run under {lab.accelerator.upper()}.")
    return lifecycle.is_up(name)


def start(name: str, owner_pid: int | None) -> None:
    if os.geteuid() == 0:
        lifecycle.start(name, owner_pid)
    else:
        root.call("start", "--name", name, *(["--until-exit-of", str(owner_pid)] if owner_pid else []))


def stop(name: str) -> None:
    if os.geteuid() == 0:
        lifecycle.stop(name)
    else:
        root.call("stop", "--name", name)
