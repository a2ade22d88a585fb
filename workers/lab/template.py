"""The domain that a lab's guests are cloned from."""

import shutil
import tempfile
from pathlib import Path

from workers.lab.network import BRIDGE
from workers.lab.shell import run
from workers.lab.ssh import Keys
from workers.lab.state import TEMPLATE

_GUEST = Path(__file__).with_name("guest")
_PLACES = {
    "early-init.sh": ["init"],
    "boot.sh": ["lab/usr/sbin/lab-boot"],
    "dhcp.sh": ["lab/usr/sbin/lab-dhcp"],
    "shutdown.sh": ["lab/usr/sbin/shutdown", "lab/etc/acpi/PWRF/00000080"],
    "inittab": ["lab/etc/inittab"],
    "sshd_config": ["lab/etc/ssh/sshd_config"],
}
# A richer model only makes emulation slower. Without rdrand, sshd spends seconds gathering entropy.
_EMULATED_CPU = "<cpu mode='custom' check='none'><model>qemu64</model><feature policy='require' name='rdrand'/></cpu>"
_KERNEL_OPTIONS = "console=ttyS0 quiet panic=-1 no_timer_check cryptomgr.notests rodata=off audit=0 apparmor=0"


def write_initrd(path: Path, image: Path, keys: Keys) -> None:
    """The image's RAM disk, followed by one with the start-up scripts and this lab's keys. The kernel unpacks both."""
    files = {place: (_GUEST / name).read_text() for name, places in _PLACES.items() for place in places}
    secrets = {
        "lab/etc/ssh/ssh_host_ed25519_key": keys.private("guest"),
        "lab/etc/ssh/ssh_host_ed25519_key.pub": keys.public("guest"),
        "lab/root/.ssh/authorized_keys": keys.public("user"),
    }
    with tempfile.TemporaryDirectory() as name:
        tree = Path(name)
        for place, text in (files | secrets).items():
            (tree / place).parent.mkdir(parents=True, exist_ok=True)
            (tree / place).write_text(text)
            (tree / place).chmod(0o600 if place in secrets else 0o755)
        path.touch(mode=0o600)
        shutil.copyfile(image / "initrd", path)
        run("sh", "-c", 'find . -mindepth 1 | cpio --quiet --create --format newc >>"$1"', "sh", path, cwd=tree)


def domain_xml(image: Path, initrd: Path, accelerator: str) -> str:
    kind, cpu = ("kvm", "<cpu mode='host-model'/>") if accelerator == "kvm" else ("qemu", _EMULATED_CPU)
    return f"""\
<domain type='{kind}'>
  <name>{TEMPLATE}</name>
  <memory unit='MiB'>384</memory>
  <vcpu>1</vcpu>
  <os>
    <type arch='x86_64' machine='pc'>hvm</type>
    <kernel>{image}/vmlinux</kernel>
    <initrd>{initrd}</initrd>
    <cmdline>{_KERNEL_OPTIONS}</cmdline>
  </os>
  <features><acpi/><apic/></features>
  {cpu}
  <devices>
    <disk type='file' device='disk'>
      <driver name='qemu' type='raw'/>
      <source file='{image}/root.img'/>
      <target dev='vda' bus='virtio'/>
      <readonly/>
    </disk>
    <interface type='bridge'>
      <source bridge='{BRIDGE}'/>
      <model type='virtio'/>
      <driver name='qemu'/>
      <rom enabled='no'/>
    </interface>
    <channel type='unix'><target type='virtio' name='org.qemu.guest_agent.0'/></channel>
    <serial type='pty'/>
    <controller type='usb' model='none'/>
    <memballoon model='none'/>
  </devices>
</domain>
"""
