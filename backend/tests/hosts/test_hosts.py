from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import func, select, text, update

from pmemdash.core.secrets import unseal
from pmemdash.hosts.models import Host, SshEndpoint
from pmemdash.jobs.models import Job
from testing import factories
from testing.sshd import make_key
from testing.waiting import eventually, ok

SSH = {"address": "127.0.0.1", "port": 1, "username": "bench", "password": "hunter2-secret"}
VOLUME = {"name": "v", "path": "/mnt/v", "storage": "nvme"}


def register(client, **fields):
    return client.post("/hosts", json={"name": "lab", "ssh": SSH} | fields)


def test_credentials_are_encrypted_and_never_returned(client, db, tmp_path):
    key = make_key(tmp_path / "key")
    jump = {"address": "127.0.0.1", "username": "gate", "private_key": key}

    responses = [register(client, ssh=SSH | {"jump": jump}), client.get("/hosts"), register(client, ssh=SSH | {"x": 1})]

    assert [response.status_code for response in responses] == [201, 200, 422]
    secrets = ("hunter2", key.splitlines()[1])
    stored = str(db.scalars(select(SshEndpoint.sealed_credentials)).all())
    assert not any(secret in text for secret in secrets for text in [stored, *(each.text for each in responses)])


def test_an_edit_keeps_the_credentials_and_a_new_address_drops_the_pin(client, db, tmp_path):
    ok(register(client))
    make_key(tmp_path / "host")
    endpoint = db.scalars(select(SshEndpoint)).one()
    endpoint.host_key = (tmp_path / "host.pub").read_text().strip()
    db.commit()
    without_password = SSH | {"password": None}

    assert ok(client.patch("/hosts/lab", json={"ssh": without_password | {"sudo": True}}))["ssh"]["host_key"]
    assert ok(client.patch("/hosts/lab", json={"ssh": without_password | {"port": 2}}))["state"] == "needs_host_key"
    db.refresh(endpoint)
    assert unseal(endpoint.sealed_credentials) == {"password": SSH["password"]}


@pytest.mark.parametrize(("method", "body"), [("PATCH", {"machine": "rack-7", "site": "b"}), ("DELETE", None)])
def test_a_change_waits_for_a_worker_that_is_recording_its_job(client, db, method, body):
    ok(register(client))
    ok(client.post("/hosts/lab/host-key/fetch"))
    db.execute(select(Job.id).with_for_update(key_share=True))

    with ThreadPoolExecutor(1) as pool:
        change = pool.submit(client.request, method, "/hosts/lab", json=body)
        eventually(lambda: db.scalar(text("SELECT count(*) FROM pg_locks WHERE NOT granted")))
        db.execute(update(Host).values(checked_at=func.now()))
        db.commit()

    ok(change.result())


def test_a_bad_key_is_refused_with_the_cause(client, tmp_path):
    locked = make_key(tmp_path / "key", "-t", "ed25519", "-N", "secret")
    cases = {(tmp_path / "key.pub").read_text(): "public key", locked: "passphrase", locked[:100]: "whole private key"}

    for key, cause in cases.items():
        response = register(client, ssh=SSH | {"password": None, "private_key": key})
        assert cause in response.json()["fields"]["ssh.private_key"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"path": "mnt"}, "absolute"),
        ({"path": "/mnt/../etc"}, "absolute"),
        ({"path": "/dev/sda"}, "not a directory"),
        ({"path": "//proc/sys"}, "not a directory"),
        ({"path": r"F:\data"}, "runs Linux"),
        ({"kind": "device", "path": "/etc/passwd", "confirm_overwrite": "/etc/passwd"}, "name a device"),
        ({"kind": "device", "path": "/dev/sdx:/dev/sdy", "confirm_overwrite": "/dev/sdx:/dev/sdy"}, "name a device"),
        ({"kind": "device", "path": "/dev/sdx"}, "confirm_overwrite"),
        ({"kind": "device", "path": "/dev/dax0.0"}, "confirm_overwrite"),
        ({"kind": "device", "path": "/dev/dax0.0", "confirm_overwrite": "/dev/dax0.1"}, "confirm_overwrite"),
    ],
)
def test_unsafe_volumes_are_refused(client, change, cause):
    response = register(client, volumes=[VOLUME | change])

    assert response.status_code == 422
    assert cause in response.json()["detail"]


def test_a_device_never_becomes_the_default_by_accident(client):
    device = {"name": "d", "kind": "device", "path": "/dev/dax0.0", "confirm_overwrite": "/dev/dax0.0"}
    ok(register(client, volumes=[VOLUME, device | {"storage": "vPMEM"}]))

    ok(client.delete("/targets/lab/volumes/v"), 204)

    [left] = ok(client.get("/targets/lab"))["volumes"]
    assert (left["storage"], left["is_default"]) == ("pmem", False)


def test_a_block_device_is_allowed_once_and_is_not_the_default_though_first(client):
    device = VOLUME | {"kind": "device", "path": "/dev/nvme9n9", "confirm_overwrite": "/dev/nvme9n9"}

    [volume] = ok(register(client, volumes=[device]))["targets"][0]["volumes"]

    assert not volume["is_default"]
    assert client.post("/targets/lab/volumes", json=device | {"name": "again"}).json()["code"] == "device_taken"


def test_a_windows_host_takes_windows_paths(client):
    drive = r"\\.\PhysicalDrive2"
    volumes = [
        VOLUME | {"path": "F:/data/"},
        {"name": "d", "kind": "device", "path": drive, "confirm_overwrite": drive},
    ]

    host = ok(register(client, system="windows", volumes=[VOLUME | each for each in volumes]))

    assert {volume["path"] for volume in host["targets"][0]["volumes"]} == {r"F:\data", drive}
    for path in ("/mnt/v", r"F:\a\..\b", r"F:\a:stream", drive):
        assert client.post("/targets/lab/volumes", json=VOLUME | {"name": "w", "path": path}).status_code == 422


def test_names_are_unique_and_local_is_reserved(client):
    ok(register(client))

    assert register(client).json()["code"] == "name_taken"
    assert register(client, name="local").json()["code"] == "name_taken"
    assert register(client, name="b", site="local").json()["code"] == "reserved_name"


def test_only_an_admin_changes_hosts(client, db):
    member = {"Authorization": f"Bearer {factories.make_token(db, factories.make_user(db, 'member', 'member'))}"}
    db.commit()

    assert client.post("/hosts", json={"name": "lab", "ssh": SSH}, headers=member).status_code == 403
    ok(client.get("/hosts", headers=member))


def test_removing_a_host_waits_for_its_runs_keeps_them_and_forgets_the_credentials(client, db, tmp_path):
    ok(register(client, volumes=[VOLUME], ssh=SSH | {"jump": SSH}))
    make_key(tmp_path / "host")
    for endpoint in db.scalars(select(SshEndpoint)):
        endpoint.host_key = (tmp_path / "host.pub").read_text().strip()
    db.commit()
    [run] = ok(client.post("/runs", json={"workload": "fio", "target": "lab", "study": "s"}))["runs"]

    assert client.delete("/hosts/lab").json()["code"] == "host_busy"
    ok(client.post(f"/runs/{run['id']}/cancel"))
    ok(client.delete("/hosts/lab"), 204)

    assert ok(client.get(f"/runs/{run['id']}"))["targets"][0]["name"] == "lab"
    assert db.scalars(select(SshEndpoint.id)).all() == []
