"""Bringing a lab's hosts up and down. This needs root, and knows nothing of a pmemdash instance."""

import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from workers.lab import image, kvm, native, network, packages, processes, ssh, state, template
from workers.lab.node import Node
from workers.lab.shell import PROJECT, locked, say
from workers.lab.state import KVM_HOSTS, NATIVE_HOST, Host, Lab


def is_up(name: str) -> bool:
    folder = state.folder_of(name)
    return (folder / "lab.json").exists() and all(each.is_alive() for each in processes.recorded(folder).values())


def prepare() -> Path:
    """What all labs share. Gives the guest image's folder."""
    os.umask(0o022)
    with locked(image.CACHE):
        packages.install()
    return image.build()


def start(name: str, owner_pid: int | None = None) -> None:
    """With `owner_pid`, the lab removes itself once that process has ended."""
    folder = state.folder_of(name)
    guest_image = prepare()
    with locked(state.LABS):
        if is_up(name):
            return
        _remove(folder)
        folder.mkdir()
        try:
            if owner_pid:
                _follow(folder, owner_pid)
            state.save(_build(folder, guest_image))
        except BaseException:
            _remove(folder)
            raise


def stop(name: str) -> None:
    with locked(state.LABS):
        _remove(state.folder_of(name))


def _build(folder: Path, guest_image: Path) -> Lab:
    names = (*KVM_HOSTS, NATIVE_HOST)
    accelerator = kvm.accelerator()
    say(f"Starting {', '.join(names)}")
    keys = ssh.Keys(folder, names)
    template.write_initrd(folder / "initrd", guest_image, keys)
    template_xml = template.domain_xml(guest_image, folder / "initrd", accelerator)
    (folder / state.CALLERS_FOLDER).mkdir(mode=0o700)
    state.give_to_caller(folder / state.CALLERS_FOLDER)
    hub = network.start_hub(folder)

    def start_host(name: str) -> Host:
        node = Node.start(folder, name)
        network.join(node, hub)
        host = ssh.serve(node, keys)
        if name == NATIVE_HOST:
            native.mount_volumes(node)
            host.volumes = native.VOLUMES
        else:
            kvm.start(node, template_xml)
        return host

    with ThreadPoolExecutor() as pool:
        hosts = dict(zip(names, pool.map(start_host, names), strict=True))
    lab = Lab(
        name=folder.name,
        accelerator=accelerator,
        private_key=keys.private("user"),
        guest_fingerprint=keys.fingerprint("guest"),
        hosts=hosts,
    )
    ssh.write_client_config(lab.ssh_config, keys, hosts)
    return lab


def _follow(folder: Path, pid: int) -> None:
    script = 'tail --pid="$1" --follow /dev/null; cd "$2" && exec "$3" -B -m workers.lab stop --name "$4"'
    processes.start(folder, "follower", "sh", "-c", script, "sh", str(pid), PROJECT, sys.executable, folder.name)


def _remove(folder: Path) -> None:
    if folder.exists():
        for records in (folder, *(folder / state.CALLERS_FOLDER).glob("*")):
            processes.stop_all(records)
        shutil.rmtree(folder)
