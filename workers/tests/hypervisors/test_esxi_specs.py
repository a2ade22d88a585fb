"""The specs as they reach the simulator, which would take nearly anything. The vSphere API reference sets them."""

import json
from xml.etree import ElementTree

import pytest

from pmemdash_workers.errors import HostError
from testing.hypervisors import MIB
from testing.vcsim import properties_of, rig_on, vm_named
from workers.lab.vsphere.simulator import Knobs

pytestmark = pytest.mark.slow

POLICY = {"@": "VirtualMachineDefinedProfileSpec", "profileId": "c268da1b-b343-49f7-a468-b1deeb7078e0"}


def plain(element):
    """`@` is the type, where the schema leaves a choice. Lists are the children with one tag."""
    if len(element) == 0:
        return element.text or ""
    kind = element.get("{http://www.w3.org/2001/XMLSchema-instance}type")
    fields = {"@": kind} if element.tag.endswith(("}device", "}backing", "}profile")) else {}
    for child in element:
        tag = child.tag.rpartition("}")[2]
        if tag == "extraConfig":
            fields.setdefault(tag, {})[child[0].text] = child[1].text or ""
        elif tag == "deviceChange":
            fields.setdefault(tag, []).append(plain(child))
        else:
            assert tag not in fields
            fields[tag] = plain(child)
    return fields


def sent(server, wanted):
    bodies = [body for method, body in server.take_calls() if method == wanted]
    return [plain(ElementTree.fromstring(body).find("{*}Body")[0]) for body in bodies]


def attach(server, kind, vm="spare", **changes):
    rig = rig_on(server)
    spec = rig.device_spec(kind, size_bytes=2048 * MIB, **changes)
    attachment = rig.hypervisor.attach(vm_named(rig, vm).id, spec)
    adding, naming = (call["spec"] for call in sent(server, "ReconfigVM_Task"))
    assert json.loads(adding["extraConfig"].pop(f"pmemdash.device.{spec.token}"))["instance"] == rig.instance_id
    assert set(adding) == {"changeVersion", "deviceChange", "extraConfig"}
    assert set(naming) == {"changeVersion", "extraConfig"}
    return rig, attachment, adding


def controller(kind):
    return {"operation": "add", "device": {"@": kind, "key": "-101", "busNumber": "0"}}


def disk(backing, controller_key="-101", unit="0"):
    place = {"key": "-102", "controllerKey": controller_key, "unitNumber": unit}
    size = {"capacityInKB": "2097152", "capacityInBytes": "2147483648"}
    device = {"@": "VirtualDisk", "backing": backing, **place, **size}
    return {"operation": "add", "fileOperation": "create", "device": device}


@pytest.fixture(params=["vcenter", "lone_esxi"])
def server_and_policy(request):
    return request.getfixturevalue(request.param), {"profile": POLICY} if request.param == "vcenter" else {}


def test_vpmem(server_and_policy):
    server, policy = server_and_policy
    _, attachment, spec = attach(server, "nvdimm")
    backing = {"@": "VirtualNVDIMMBackingInfo", "fileName": ""}
    nvdimm = {"@": "VirtualNVDIMM", "key": "-102", "controllerKey": "-101", "capacityInMB": "2048", "backing": backing}
    assert spec["deviceChange"] == [
        controller("VirtualNVDIMMController"),
        {"operation": "add", "fileOperation": "create", "device": nvdimm, **policy},
    ]
    assert spec["extraConfig"] == {}
    assert (attachment.device.kind, attachment.device.datastore) == ("nvdimm", "pmem-esx-1")


def test_vpmemdisk(server_and_policy):
    server, policy = server_and_policy
    _, attachment, spec = attach(server, "pmem_disk")
    backing = {"@": "VirtualDiskLocalPMemBackingInfo", "fileName": "", "diskMode": "persistent"}
    assert spec["deviceChange"] == [controller("VirtualNVMEController"), disk(backing) | policy]
    assert spec["extraConfig"] == {"disk.EnableUUID": "TRUE"}
    made = properties_of(server, "spare", "config.hardware")["config.hardware"].device[-1]
    assert attachment.serial == "".join(made.backing.uuid.split("-")[3:])


def test_a_plain_disk_is_zeroed_on_the_asked_datastore_and_an_old_vm_gets_it_on_scsi(vcenter):
    _, attachment, spec = attach(vcenter, "disk", vm="old", datastore="local-esx-1")
    devices = properties_of(vcenter, "old", "config.hardware")["config.hardware"].device
    scsi = next(device for device in devices if device._wsdlName == "ParaVirtualSCSIController")
    backing = {"@": "VirtualDiskFlatVer2BackingInfo", "fileName": "[local-esx-1]", "diskMode": "persistent"}
    backing |= {"thinProvisioned": "false", "eagerlyScrub": "true"}
    assert spec["deviceChange"] == [disk(backing, str(scsi.key), unit="1")]
    assert (attachment.device.bus, attachment.device.datastore) == ("scsi", "local-esx-1")


def test_detaching_destroys_the_backing_and_undoes_the_rest(vcenter):
    rig, attachment, _ = attach(vcenter, "pmem_disk")
    rig.hypervisor.detach(vm_named(rig, "spare").id, attachment.spec.token)
    (call,) = sent(vcenter, "ReconfigVM_Task")
    changes = call["spec"]["deviceChange"]
    assert [(one["operation"], one.get("fileOperation"), one["device"]["@"]) for one in changes] == [
        ("remove", "destroy", "VirtualDisk"),
        ("remove", None, "VirtualNVMEController"),
    ]
    assert changes[0]["device"]["key"] == attachment.device.key
    assert call["spec"]["extraConfig"] == {f"pmemdash.device.{attachment.spec.token}": "", "disk.EnableUUID": ""}


def test_a_clone_is_marked_and_pinned_in_its_own_spec_from_a_template_on_another_host(vcenter):
    rig = rig_on(vcenter, "esx-2")
    spec = rig.clone_spec(name="db 2", vcpus=3, memory_bytes=4096 * MIB, numa_node=1, datastore="local-esx-2")
    made = rig.hypervisor.clone(spec)
    (call,) = sent(vcenter, "CloneVM_Task")
    options = {"pmemdash.mark": f"{spec.vm_id} {rig.instance_id}", "numa.nodeAffinity": "1"}
    options["pmemdash.cloned"] = vm_named(rig_on(vcenter), "linux-template").devices[0].key
    shape = {"numCPUs": "3", "memoryMB": "4096"}
    assert call["spec"]["config"] == {"instanceUuid": spec.vm_id, **shape, "extraConfig": options}
    assert (call["name"], call["spec"]["powerOn"], call["spec"]["template"]) == ("db 2", "false", "false")
    assert set(call["spec"]["location"]) == {"datastore", "pool", "host"}
    assert (made.name, made.devices[0].datastore) == ("db 2", "local-esx-2")
    assert rig.hypervisor.find_vm(made.id) == made
    assert rig_on(vcenter, "esx-1").hypervisor.find_vm(made.id) is None


def test_a_name_is_escaped_as_the_api_asks(vcenter, esxi_rig):
    vcenter.turn(Knobs(fail_tasks={"CloneVM_Task": "No room."}))  # the simulator cannot store such a name
    with pytest.raises(HostError, match="No room"):
        esxi_rig.hypervisor.clone(esxi_rig.clone_spec(name="a/b 100%"))
    assert [call["name"] for call in sent(vcenter, "CloneVM_Task")] == ["a%2fb 100%25"]
