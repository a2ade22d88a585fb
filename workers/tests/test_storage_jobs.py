"""Storage jobs from end to end, on real libvirt with a real guest. It boots three times."""

import pytest

from testing.hosts import checked, settled, succeeded, trust
from testing.lab import ssh
from testing.waiting import ok
from workers.lab.state import TEMPLATE

pytestmark = pytest.mark.slow
HOST = "lab-kvm-1"
BOOT_S = 400


def test_a_volume_outlives_the_power_cycles_of_another(workers, client, lab_hosts):
    spec = {"name": HOST, "kind": "kvm", "ssh": lab_hosts.login(HOST), "guest_login": lab_hosts.guest_login}
    ok(client.post("/hosts", json=spec), 201)
    trust(client, lab_hosts.hosts[HOST].fingerprint, HOST)
    assert checked(client, HOST)["state"] == "ready"
    pmem = {"name": "pmem", "storage": "pmem-aware", "size": "128m", "emulate": True}
    vm = {"name": "cycled", "template": TEMPLATE, "volumes": [pmem]}
    succeeded(client, client.post(f"/hosts/{HOST}/vms", json=vm), BOOT_S)

    def in_guest(command):
        return ssh(lab_hosts, settled(client, "cycled", BOOT_S)["ssh"]["address"], command)

    in_guest("echo kept > /mnt/pmemdash/pmem/note")
    raw = {"name": "raw", "storage": "nvme", "size": "32m", "filesystem": "none"}
    succeeded(client, client.post("/targets/cycled/storage", json=raw), BOOT_S)

    volumes = {volume["name"]: volume for volume in settled(client, "cycled")["volumes"]}
    assert volumes["pmem"]["facts"]["dax"]
    assert (volumes["pmem"]["facts"]["emulated"], volumes["raw"]["facts"]["emulated"]) == (True, False)
    assert volumes["raw"]["facts"]["problem"] is None
    assert volumes["raw"]["facts"]["identity"]
    assert in_guest(f"blockdev --getsize64 {volumes['raw']['path']}; cat /mnt/pmemdash/pmem/note").split() == [
        str(32 * 2**20),
        "kept",
    ]

    succeeded(client, client.delete("/targets/cycled/volumes/raw"), BOOT_S)
    assert in_guest(f"test ! -e {volumes['raw']['path']} && cat /mnt/pmemdash/pmem/note") == "kept\n"

    succeeded(client, client.delete("/targets/cycled"))
    succeeded(client, client.post(f"/hosts/{HOST}/check"))
    inventory = ok(client.get(f"/hosts/{HOST}/inventory"))
    assert "cycled" not in [each["name"] for each in inventory["vms"]]
    assert inventory["leftovers"] == []
