"""vMotion against the vSphere simulator. Each call is made by a new Migrator, as after a worker's restart."""

import secrets
import time
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from pmemdash_workers.errors import HostError
from pmemdash_workers.hypervisors.esxi import migrator
from pmemdash_workers.hypervisors.esxi.migrator import EsxiMigrator
from pmemdash_workers.hypervisors.esxi.properties import read
from pmemdash_workers.hypervisors.esxi.sdk import vim
from pmemdash_workers.hypervisors.esxi.tasks import run_task
from pmemdash_workers.hypervisors.esxi.vmotion.departure import KEY
from pmemdash_workers.hypervisors.migrator import Move
from testing.hypervisors import MIB
from testing.vcsim import change_in_vsphere, properties_of, rig_on, vm_named
from testing.waiting import eventually
from workers.lab.vsphere.simulator import Knobs

pytestmark = pytest.mark.slow

GIB = 1024 * MIB
PMEM_POLICY = "c268da1b-b343-49f7-a468-b1deeb7078e0"
RELOCATE = "RelocateVM_Task"


class Trip:
    def __init__(self, server):
        self.server, self.rig = server, rig_on(server)
        self.source = self.rig.hypervisor
        self.destination = replace(self.source, host_name="esx-2")
        self.vm = vm_named(self.rig, "db-1")
        self.ask()

    def ask(self, **options):
        self.move = Move(secrets.token_hex(8), self.vm.id, time.time(), 60, **options)

    def turn_round(self):
        self.source, self.destination = self.destination, self.source
        self.ask()

    def do(self, verb):
        return getattr(EsxiMigrator(self.source, self.destination), verb)(self.move)

    def ended(self):
        eventually(lambda: self.do("look").outcome != "running")
        return self.do("look")

    def travel(self):
        self.do("check")
        self.do("start")
        assert self.ended().outcome == "completed"
        return self.do("report")

    def give(self, *specs):
        self.source.power_off(self.vm.id, patience_s=0, force=True)
        keys = [self.source.attach(self.vm.id, spec).device.key for spec in specs]
        self.source.power_on(self.vm.id)
        return keys

    def refusal(self, verb="check"):
        with pytest.raises(HostError) as raised:
            self.do(verb)
        return raised.value

    def holder(self):
        hosts = (self.source, self.destination)
        ((name, vm),) = [(one.host_name, vm) for one in hosts for vm in one.inventory().vms if vm.id == self.vm.id]
        assert vm.power == "on"
        return name

    def places(self):
        return [(device.kind, device.datastore) for device in self.destination.find_vm(self.vm.id).devices]

    def sent(self):
        """Every RelocateSpec on the wire, with names for references and keys for devices."""
        names = {one.ref._moId: one.name for esxi in (self.source, self.destination) for one in esxi.host().datastores}
        names |= {esxi.host().ref._moId: esxi.host_name for esxi in (self.source, self.destination)}

        def plain(element):
            if element.tag.endswith("}device"):
                return element.findtext("{*}key")
            children = [(child.tag.partition("}")[2], plain(child)) for child in element]
            return children or names.get(element.text, element.text)

        bodies = [body for method, body in self.server.take_calls() if method == RELOCATE]
        return [plain(ElementTree.fromstring(body).find(".//{*}spec")) for body in bodies]

    def options(self):
        options = properties_of(self.server, "db-1", "config.extraConfig")["config.extraConfig"]
        return {one.key for one in options if one.value and one.key.startswith("pmemdash")}


@pytest.fixture
def trip(vcenter):
    return Trip(vcenter)


def values(report):
    return {metric: figure.value for metric, figure in report.figures.items() if metric != "migration_duration"}


def locator(key, datastore):
    return "disk", [("diskId", key), ("datastore", datastore)]


def test_there_and_back_on_a_vcenter_whose_clock_is_wrong(trip):
    trip.server.turn(Knobs(task_delay_ms={RELOCATE: 1000}, clock_ahead_s=-3600))
    assert [one.code for one in trip.do("check")] == ["migration_logs_unavailable"] * 2
    assert (trip.do("look").outcome, trip.do("abort"), trip.options()) == ("unknown", False, set())
    for _ in range(2):
        trip.do("start")
    eventually(lambda: trip.do("look").polls)
    running = trip.do("look")
    assert (running.outcome, running.end) == ("running", None)
    assert 0 < running.polls[-1].percent < 100
    assert trip.refusal("tidy").code == "migration_running"
    ended = trip.ended()
    assert trip.move.asked_at < ended.start == running.start < ended.end < time.time() + 0.05
    trip.do("start")
    assert (trip.sent(), trip.holder()) == ([[("host", "esx-2")]], "esx-2")
    report = trip.do("report")
    assert 1 <= report.figures["migration_duration"].value == pytest.approx(ended.end - ended.start, abs=1e-5)
    assert values(report) == {"ram_moved": 2 * GIB, "pmem_moved": 0, "disk_moved": 0}
    assert (report.logs, report.log_id, report.findings) == ({}, None, [])
    for _ in range(2):
        trip.do("tidy")
    assert (trip.options(), trip.do("look").outcome) == (set(), "completed")

    trip.server.turn(Knobs(clock_ahead_s=-3600))
    trip.turn_round()
    assert trip.do("look").outcome == "unknown"
    trip.travel()
    assert (trip.sent(), trip.holder()) == ([[("host", "esx-1")]], "esx-1")


def test_vpmem_moves_as_memory_and_can_still_be_detached(trip):
    spec = trip.rig.device_spec("nvdimm", size_bytes=4 * GIB)
    trip.give(spec)
    assert values(trip.travel()) == {"ram_moved": 2 * GIB, "pmem_moved": 4 * GIB, "disk_moved": 0}
    assert trip.sent() == [[("host", "esx-2")]]
    assert trip.places() == [("disk", "shared"), ("nvdimm", "pmem-esx-2")]
    trip.destination.power_off(trip.vm.id, patience_s=0, force=True)
    trip.destination.detach(trip.vm.id, spec.token)
    assert trip.places() == [("disk", "shared")]


def test_only_local_disks_and_vpmemdisks_get_a_storage_move(trip):
    given = (
        trip.rig.device_spec("disk", size_bytes=3 * GIB, datastore="local-esx-1"),
        trip.rig.device_spec("pmem_disk", size_bytes=GIB),
    )
    local, pmem = trip.give(*given)
    trip.ask(storage="shared")
    assert trip.refusal().code == "storage_not_shared"
    trip.ask()
    report = trip.travel()
    assert trip.sent() == [
        [
            ("datastore", "shared"),
            ("host", "esx-2"),
            locator(trip.vm.devices[0].key, "shared"),
            locator(local, "local-esx-2"),
            ("deviceChange", [("operation", "edit"), ("device", pmem), ("profile", [("profileId", PMEM_POLICY)])]),
        ]
    ]
    assert trip.places() == [("disk", "shared"), ("disk", "local-esx-2"), ("pmem_disk", "pmem-esx-2")]
    assert values(report) == {"ram_moved": 2 * GIB, "pmem_moved": 0, "disk_moved": 4 * GIB}
    assert (report.figures["disk_moved"].approximate, report.findings) == (False, [])
    trip.do("tidy")
    trip.destination.power_off(trip.vm.id, patience_s=0, force=True)
    for spec in given:
        trip.destination.detach(trip.vm.id, spec.token)
    assert (trip.places(), trip.options()) == ([("disk", "shared")], set())


def test_copy_moves_the_home_too(trip):
    trip.ask(storage="copy", datastore="local-esx-1")
    assert trip.refusal().code == "no_datastore"
    trip.ask(storage="copy")
    moved = trip.travel().figures["disk_moved"]
    disk = locator(trip.vm.devices[0].key, "local-esx-2")
    assert trip.sent() == [[("datastore", "local-esx-2"), ("host", "esx-2"), disk]]
    assert (moved.value, moved.approximate) == (10 * GIB, True)
    trip.do("tidy")
    trip.turn_round()
    trip.travel()
    trip.do("tidy")
    assert (trip.places(), trip.options()) == ([("disk", "local-esx-1")], set())


def test_a_vpmemdisk_that_lands_on_ordinary_storage(trip):
    spec = trip.rig.device_spec("pmem_disk", size_bytes=GIB)
    trip.give(spec)
    trip.server.turn(Knobs(misplace_pmem=True))
    report = trip.travel()
    (finding,) = report.findings
    assert (finding.code, finding.severity) == ("migration_wrong_backing", "error")
    assert "landed on shared" in finding.message
    assert values(report)["disk_moved"] == GIB
    trip.destination.power_off(trip.vm.id, patience_s=0, force=True)
    trip.destination.detach(trip.vm.id, spec.token)
    assert trip.places() == [("disk", "shared")]


def test_it_is_found_again_after_a_lost_answer_and_as_vcenter_forgets_it(trip):
    trip.server.turn(Knobs(lose_answers=[RELOCATE], task_delay_ms={RELOCATE: 200}))
    trip.do("start")
    first = trip.ended()
    for forget, origin in [(["recent"], "vCenter's task"), (["recent", "history"], "vCenter's events")]:
        trip.server.turn(Knobs(forget=forget))
        trip.do("start")
        again = trip.do("look")
        assert again.outcome == "completed"
        assert (again.start, again.end) == pytest.approx((first.start, first.end), abs=0.15)
        assert trip.do("report").figures["migration_duration"].origin == origin
    trip.server.turn(Knobs(forget=["recent", "history", "events"]))
    trip.do("start")
    last = trip.do("look")
    assert (last.outcome, last.start, last.end) == ("completed", None, None)
    assert "migration_duration" not in trip.do("report").figures
    assert len(trip.sent()) == 1


def test_a_worker_that_died_between_its_note_and_its_request(trip, monkeypatch):
    monkeypatch.setattr(migrator, "IN_FLIGHT_S", 0.1)
    write_note = EsxiMigrator._reconfigure

    def write_and_die(*args):
        write_note(*args)
        raise SystemExit

    with monkeypatch.context() as patch:
        patch.setattr(EsxiMigrator, "_reconfigure", write_and_die)
        with pytest.raises(SystemExit):
            trip.do("start")
    assert (trip.options(), trip.do("look").outcome) == ({KEY}, "unknown")
    trip.travel()
    assert len(trip.sent()) == 1


def test_a_failed_migration_is_not_sent_again(trip):
    trip.server.turn(Knobs(fail_tasks={RELOCATE: "The vMotion network is down."}))
    trip.do("start")
    trip.ended()
    for forget in ([], ["recent"], ["recent", "history"]):
        trip.server.turn(Knobs(forget=forget, disconnected=["esx-2"]))
        trip.do("start")
        progress = trip.do("look")
        assert progress.outcome == "failed"
        assert progress.failure == "A general system error occurred. The vMotion network is down."
    assert values(trip.do("report")) == {}
    trip.do("tidy")
    trip.server.turn(Knobs())
    assert (len(trip.sent()), trip.holder(), trip.options()) == (1, "esx-1", set())


@pytest.mark.parametrize(("allowed", "outcome", "holder"), [(True, "aborted", "esx-1"), (False, "completed", "esx-2")])
def test_abort(trip, allowed, outcome, holder):
    trip.server.turn(Knobs(task_delay_ms={RELOCATE: 60_000 if allowed else 500}, uncancelable=not allowed))
    trip.do("start")
    assert trip.do("abort") is allowed
    assert (trip.ended().outcome, trip.holder(), trip.do("abort")) == (outcome, holder, allowed)


def test_what_the_check_refuses_and_warns_of(trip):
    for knobs, code, words in [
        (Knobs(no_vmotion=["esx-1"]), "vmotion_off", "esx-1"),
        (Knobs(no_vmotion=["esx-2"]), "vmotion_off", "esx-2"),
        (Knobs(maintenance=["esx-2"]), "cannot_migrate", "maintenance mode"),
        (Knobs(check_errors=["The CPUs differ.", "No such network."]), "migration_refused", "differ. No such network."),
    ]:
        trip.server.turn(knobs)
        error = trip.refusal()
        assert (error.code, words in error.message) == (code, True)
    trip.server.turn(Knobs(check_warnings=["No guest heartbeats."]))
    trip.ask(auto_converge=True)
    warning, unused, *_ = trip.do("check")
    assert warning.message.endswith("No guest heartbeats.")
    assert unused.code == "migration_option_unused"
    assert (trip.sent(), trip.options()) == ([], set())

    change_in_vsphere(trip.server, "db-1", cpuAffinity=vim.vm.AffinityInfo(affinitySet=[0, 1]))
    assert trip.refusal().code == "affinity_set"
    trip.source.power_off(trip.vm.id, patience_s=0, force=True)
    assert (trip.refusal().code, trip.refusal("start").code) == ("vm_not_running", "vm_not_running")
    trip.turn_round()
    assert trip.refusal().code == "vm_moved"


def test_the_destination_needs_memory_and_pmem(trip):
    change_in_vsphere(trip.server, "db-1", memoryMB=100 * 1024)
    assert "102400 MiB of memory" in trip.refusal().message
    change_in_vsphere(trip.server, "db-1", memoryMB=2048)
    trip.give(trip.rig.device_spec("nvdimm", size_bytes=200 * GIB))
    trip.travel()
    trip.source.attach(vm_named(trip.rig, "spare").id, trip.rig.device_spec("nvdimm", size_bytes=100 * GIB))
    trip.turn_round()
    assert trip.refusal().message == "db-1 needs 204800 MiB of PMEM, and esx-1 has 159744 MiB free."


def test_both_hosts_must_be_in_one_vcenter(trip, lone_esxi):
    trip.destination = rig_on(lone_esxi).hypervisor
    assert trip.refusal().code == "different_vcenters"
    trip.turn_round()
    assert "no vMotion without vCenter" in trip.refusal().message


def test_another_cluster_needs_its_pool(trip):
    trip.server.turn(Knobs(maintenance=["esx-2"]))
    host = trip.destination.host()
    folder = read(host.session, host.found["parent"], ["parent"])["parent"]
    cluster = folder.CreateClusterEx("other", vim.cluster.ConfigSpecEx())
    run_task(host.session, lambda: cluster.MoveInto_Task([host.ref]), "move the host")
    trip.server.turn(Knobs())
    trip.travel()
    pool = read(host.session, cluster, ["resourcePool"])["resourcePool"]
    assert trip.sent() == [[("pool", pool._moId), ("host", "esx-2")]]
