"""Registering hosts and launching on them, as a user of the API would."""

import psutil

from testing.waiting import eventually, finished_job, ok

SMALL = {"size": "8m", "runtime": 1}


def register(client, ssh, folder, name="lab", **fields):
    """A host whose volume `scratch` and work folder are in `folder`. Its key is not confirmed yet."""
    (folder / "volume").mkdir(exist_ok=True)
    volumes = [{"name": "scratch", "path": str(folder / "volume"), "storage": "nvme"}]
    spec = {"name": name, "ssh": ssh, "work_dir": str(folder / "work"), "volumes": volumes}
    return ok(client.post("/hosts", json=spec | fields), 201)


def trust(client, fingerprint, name="lab"):
    job = finished_job(client, ok(client.post(f"/hosts/{name}/host-key/fetch"), 202))
    assert job["status"] == "succeeded", job
    return ok(client.post(f"/hosts/{name}/host-key/confirm", json={"fingerprint": fingerprint}))


def checked(client, name="lab"):
    """The host, once its jobs have ended."""

    def probe():
        host = ok(client.get(f"/hosts/{name}"))
        return not host["checking"] and host

    return eventually(probe, what="the host's check")


def ready_host(client, sshd, folder, name="lab", **fields):
    register(client, sshd.login, folder, name, **fields)
    trust(client, sshd.fingerprint, name)
    host = checked(client, name)
    assert host["state"] == "ready", host["report"]
    return host


def launch(client, target="lab", repeat=1, labels=None, **params):
    spec = {"workload": "fio", "target": target, "study": "s", "params": SMALL | params, "repeat": repeat}
    return [run["id"] for run in ok(client.post("/runs", json=spec | {"labels": labels or {}}), 202)["runs"]]


def processes_of(*run_ids):
    """The live processes that some runs started on this machine."""
    found = []
    for process in psutil.process_iter(["environ", "cmdline", "status"]):
        tag = (process.info["environ"] or {}).get("PMEMDASH_COMMAND", "")
        words = process.info["cmdline"] or []
        supervises = ".pmemdash/supervise" in words and any(run_id in " ".join(words) for run_id in run_ids)
        if (tag.startswith(run_ids) or supervises) and process.info["status"] != psutil.STATUS_ZOMBIE:
            found.append(process)
    return found


def artifact(client, run, name):
    [found] = [item for item in run["artifacts"] if item["name"] == name]
    response = client.get(f"/artifacts/{found['id']}/content")
    assert response.status_code == 200
    return response.content


def values(run, metric, **labels):
    return [
        item["value"]
        for item in run["measurements"]
        if item["metric"] == metric and labels.items() <= item["labels"].items()
    ]


def succeeded(client, response, timeout_s=60):
    """The job that a request started, once it has ended well."""
    job = finished_job(client, ok(response, 202), timeout_s)
    assert job["status"] == "succeeded", job["failure"]
    return job


def failure_of(client, response, timeout_s=60):
    job = finished_job(client, ok(response, 202), timeout_s)
    assert job["status"] == "failed", job
    return job["failure"]


def settled(client, name, timeout_s=60):
    """The target, once its jobs have ended."""

    def probe():
        target = ok(client.get(f"/targets/{name}"))
        return (target["job"] is None or target["job"]["finished_at"]) and target

    return eventually(probe, timeout_s, "the target's jobs")


def ready_vsphere(client, simulator, hosts=("esx-1",), **fields):
    """The simulator as the server `vc`, trusted by its CA, and some of its hosts under their own names."""
    login = {name: getattr(simulator, name) for name in ("address", "port", "username", "password", "ca_certificate")}
    ok(client.post("/vsphere-servers", json={"name": "vc"} | login), 201)
    eventually(lambda: ok(client.get("/vsphere-servers/vc"))["state"] == "ready", what="the server's check")
    for name in hosts:
        spec = {"name": name, "kind": "esxi", "vsphere_server": "vc", "vsphere_host": name}
        ok(client.post("/hosts", json=spec | fields), 201)
        assert checked(client, name)["state"] == "ready"


def ready_guest(client, simulator, sshd, folder, hosts=("esx-1", "esx-2")):
    """The simulator's db-1 on the first host, as a target that may be changed. Its volume `scratch` is in `folder`."""
    login = {key: value for key, value in sshd.login.items() if key != "address"}
    ready_vsphere(client, simulator, hosts, guest_login=login)
    ok(client.post("/hosts/esx-1/targets", json={"vm": "db-1", "changes_allowed": True}), 201)
    settled(client, "db-1")
    ok(client.post("/targets/db-1/host-key/confirm", json={"fingerprint": sshd.fingerprint}))
    settled(client, "db-1")
    (folder / "volume").mkdir()
    ok(client.patch("/targets/db-1", json={"work_dir": str(folder / "work")}))
    volume = {"name": "scratch", "path": str(folder / "volume"), "storage": "nvme"}
    ok(client.post("/targets/db-1/volumes", json=volume), 201)
    settled(client, "db-1")
