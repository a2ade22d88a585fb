"""Makes a new VM: its files first, and then the domain, so that no domain is ever without its disks or its mark."""

import re
from collections import Counter
from collections.abc import Iterable

from pmemdash_workers.errors import HostError
from pmemdash_workers.hypervisors.base import CloneSpec
from pmemdash_workers.hypervisors.kvm import blueprints, marks
from pmemdash_workers.hypervisors.kvm.domains import Domain, all_domains
from pmemdash_workers.hypervisors.kvm.elements import Element, attribute, drop, ensure
from pmemdash_workers.hypervisors.kvm.files import PoolFile, delete, file_name
from pmemdash_workers.hypervisors.kvm.host import Host
from pmemdash_workers.hypervisors.kvm.pools import choose_pool
from pmemdash_workers.hypervisors.kvm.shell import HostShell, virsh
from pmemdash_workers.hypervisors.kvm.vms import backing_of
from pmemdash_workers.hypervisors.kvm.volumes import Image, Volumes

_NO_SUCH_FILE = re.compile(r"No such file|inaccessible backing store")


class Cloning:
    def __init__(self, shell: HostShell, host: Host, instance_id: str, spec: CloneSpec) -> None:
        self._shell, self._host, self._instance_id, self._spec = shell, host, instance_id, spec
        self._volumes = Volumes(shell, host.work_dir)

    def prepare(self) -> Element:
        """Make the files, and return the definition that uses them."""
        spec = self._spec
        by_name = {domain.name: domain for domain in all_domains(self._shell)}
        if spec.name in by_name:
            raise HostError("name_taken", f"The host already has a VM called {spec.name}.", "Choose another name.")
        if spec.image:
            domain = self._on_image(spec.image, by_name.values())
        else:
            domain = self._from_template(by_name.get(spec.template or ""))
        marks.mark(domain, self._instance_id)
        return domain

    def _on_image(self, path: str, others: Iterable[Domain]) -> Element:
        domain = self._shaped(blueprints.for_image(*self._network(others)))
        overlay = self._file("vda", "qcow2")
        self._volumes.make_overlay(overlay, self._volumes.inspect(path))
        blueprints.point_disk(ensure(domain, "devices/disk"), overlay.path)
        return domain

    def _network(self, others: Iterable[Domain]) -> tuple[str, str]:
        """The type of an interface, and its source."""
        if networks := self._shell.ask(virsh("net-list", "--name")).text.splitlines():
            return "network", "default" if "default" in networks else networks[0]
        sources = (each for other in others for each in other.definition.findall("devices/interface/source[@bridge]"))
        if bridges := Counter(source.get("bridge", "") for source in sources).most_common(1):
            return "bridge", bridges[0][0]
        advice = "Start one with `virsh net-start default`, or clone from a template."
        raise HostError("no_network", "The host has no started libvirt network for the new VM.", advice)

    def _from_template(self, template: Domain | None) -> Element:
        """Copies, not overlays: whoever starts the template again would ruin every overlay on its disks."""
        if template is None:
            cause = f"The host has no VM called {self._spec.template}."
            raise HostError("no_template", cause, "Choose a template from the host's inventory.")
        if template.power != "off":
            raise HostError("template_running", f"{template.name} is not shut off.", "Shut it down, then clone it.")
        domain = self._shaped(blueprints.from_template(template.definition))
        images = {disk: self._image(template, disk) for disk in blueprints.writable_disks(domain)}
        for disk, image in images.items():
            blueprints.point_disk(disk, self._copy(image, attribute(disk, "target", "dev") or "", "qcow2"))
        if (nvram := domain.find("os/nvram")) is not None:
            self._copy_nvram(nvram)
        return domain

    def _copy_nvram(self, nvram: Element) -> None:
        image = Image(nvram.text or attribute(nvram, "source", "file") or "", nvram.get("format", "raw"))
        drop(nvram, "source")
        nvram.attrib.pop("type", "")
        nvram.text = self._file("nvram", image.format).path
        try:
            self._copy(image, "nvram", image.format)
        except HostError as error:
            # A template that has never run has none yet, and libvirt makes the clone's at its first start.
            if not _NO_SUCH_FILE.search(error.message):
                raise
            delete(self._shell, self._file("nvram-scratch", "qcow2"))

    def _shaped(self, domain: Element) -> Element:
        blueprints.shape(domain, self._spec, self._host.hardware.numa, kvm_works=self._host.kvm_works)
        return domain

    def _image(self, template: Domain, disk: Element) -> Image:
        path = backing_of(disk, self._host.pools)
        if not path or disk.get("type") == "network" or disk.find(".//encryption") is not None:
            raise HostError(
                "template_unusable",
                f"The disk {attribute(disk, 'target', 'dev')} of {template.name} cannot be copied.",
                "Use a template whose writable disks are unencrypted files or block devices on the host.",
            )
        return Image(path, attribute(disk, "driver", "type") or "raw")

    def _copy(self, image: Image, role: str, image_format: str) -> str:
        file = self._file(role, image_format)
        self._volumes.make_copy(file, image, self._file(f"{role}-scratch", "qcow2"))
        return file.path

    def _file(self, role: str, image_format: str) -> PoolFile:
        pool = choose_pool(self._host.pools, self._spec.datastore)
        return PoolFile(pool, file_name(self._instance_id, self._spec.vm_id, role, image_format))
