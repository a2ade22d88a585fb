"""The system packages that a lab needs, from the archive that this machine already uses."""

import platform
import tempfile
from dataclasses import dataclass
from pathlib import Path

from workers.lab.shell import PROJECT, LabError, run, say

_INSTALLER = PROJECT / "scripts" / "system-packages.sh"
_FOR_HOSTS = ["openssh-server", "openssh-client", "fio", "sysstat", "iproute2", "socat", "dnsmasq-base"]
_FOR_IMAGE = ["mmdebstrap", "debian-archive-keyring", "e2fsprogs", "kmod", "cpio", "xz-utils"]
_TOOLS = [*_FOR_HOSTS, *_FOR_IMAGE]
_HYPERVISOR = ["qemu-system-x86", "qemu-utils", "libvirt-daemon", "libvirt-daemon-driver-qemu", "libvirt-clients"]
_POOLS = "libvirt-daemon-driver-storage"  # part of libvirt-daemon before libvirt 10.6


@dataclass(frozen=True)
class Archive:
    distribution: str
    codename: str
    uri: str

    def source(self, suffix: str = "") -> str:
        keyring = f"/usr/share/keyrings/{self.distribution}-archive-keyring.gpg"
        return f"deb [signed-by={keyring}] {self.uri} {self.codename}{suffix} main"


def release() -> tuple[str, str]:
    """The distribution and its code name."""
    found = platform.freedesktop_os_release()
    if found["ID"] not in ("debian", "ubuntu") or platform.machine() != "x86_64":
        raise LabError(
            f"The lab runs on Debian and Ubuntu for x86-64, and this is {found['NAME']} on {platform.machine()}. "
            "Start it in a VM that has one of them."
        )
    return found["ID"], found["VERSION_CODENAME"]


def find_archive() -> Archive:
    distribution, codename = release()
    wanted = (f"Origin: {distribution.title()}", f"Release: {codename}", "Identifier: Packages")
    query = ("apt-get", "indextargets", "--format", "$(REPO_URI)", *wanted)
    if not run(*query).strip():
        run("apt-get", "-qq", "update")
    if not (uris := run(*query).split()):
        raise LabError(f"apt has no source for {codename}. Add your mirror to apt's sources, and run apt-get update.")
    return Archive(distribution, codename, uris[0])


def install() -> None:
    _, codename = release()
    if _missing([*_TOOLS, *_HYPERVISOR]):
        say("Installing QEMU, libvirt and their tools")
    run(_INSTALLER, *_TOOLS)
    if codename != "bookworm":
        run(_INSTALLER, *_HYPERVISOR)
        if run("apt-cache", "pkgnames", _POOLS).split().count(_POOLS):
            run(_INSTALLER, _POOLS)
    elif missing := _missing([*_HYPERVISOR, _POOLS]):
        _install_backports(missing)


def _missing(packages: list[str]) -> list[str]:
    known = run("dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package}\n").splitlines()
    return [package for package in packages if f"installed {package}" not in known]


def _install_backports(packages: list[str]) -> None:
    """Debian 12's own QEMU 7.2 can corrupt a migrating guest. The machine's list of sources stays as it is."""
    archive = find_archive()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)  # apt downloads as a user of its own
        (folder / "lists" / "partial").mkdir(parents=True)
        sources = [archive.source(suffix) for suffix in ("", "-updates", "-backports")]
        (folder / "sources.list").write_text("\n".join(sources) + "\n")
        settings = {
            "Dir::Etc::SourceList": folder / "sources.list",
            "Dir::Etc::SourceParts": "-",
            "Dir::State::Lists": folder / "lists",
            "Dir::Cache::pkgcache": "",
            "Dir::Cache::srcpkgcache": "",
            "APT::Default-Release": f"{archive.codename}-backports",
        }
        (folder / "apt.conf").write_text("".join(f'{key} "{value}";\n' for key, value in settings.items()))
        run(_INSTALLER, *packages, env={"APT_CONFIG": str(folder / "apt.conf")})
