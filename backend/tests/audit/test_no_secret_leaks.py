"""Stores every kind of secret, then looks for it in whatever the service gives out: answers, exports and logs."""

import io
import logging
import re
import uuid
import zipfile
from itertools import product

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from sqlalchemy import select

from pmemdash.tables import metadata
from pmemdash_workers.notifying.delivery import deliver
from testing.filled import store_results
from testing.hosts import register
from testing.sshd import free_port
from testing.sso import Provider, provider_server
from testing.waiting import ok

MARK = "S3CRET"


def secret(kind):
    return f"{MARK}-{kind}"


def unpacked(content):
    """A workbook and a bundle are both ZIP files."""
    if not content.startswith(b"PK\x03\x04"):
        return content
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return b"\n".join(name.encode() + unpacked(archive.read(name)) for name in archive.namelist())


class Watched:
    """A client that keeps every answer."""

    def __init__(self, client):
        self.client, self.seen, self.secrets = client, [], {MARK}
        client.event_hooks["response"].append(self._keep)

    def _keep(self, response):
        response.read()
        name = f"{response.request.method} {response.request.url.path}"
        self.seen.append((name, str(response.headers.raw).encode() + unpacked(response.content)))

    def add(self, path, status=201, **body):
        return ok(self.client.post(path, json=body), status)

    def shown_once(self, path, field, **body):
        """The answer that hands a secret over is the only one that may hold it."""
        value = self.add(path, **body)[field].rpartition("=")[2]
        self.seen.pop()
        self.secrets.add(value)
        return value


def store_host_secrets(api, tmp_path):
    locked = serialization.BestAvailableEncryption(secret("passphrase").encode())
    key = Ed25519PrivateKey.generate().private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.OpenSSH, locked
    )
    api.secrets.update(key.decode().splitlines()[2:-2])
    at = {"address": "127.0.0.1", "port": free_port(), "username": "bench"}
    by_key = at | {"private_key": key.decode(), "passphrase": secret("passphrase")}
    ssh = by_key | {"sudo": True, "sudo_password": secret("sudo"), "jump": at | {"password": secret("jump")}}
    register(api.client, ssh, tmp_path)
    guests = {"username": "bench", "password": secret("guest")}
    api.add("/hosts", name="kvm", kind="kvm", ssh=at | {"password": secret("ssh")}, guest_login=guests)
    api.add("/vsphere-servers", name="vc", password=secret("vsphere"), **at)
    database = {"name": "orders", "dbms": "postgresql", "username": "bench", "admin_username": "postgres"}
    api.add("/targets/lab/databases", password=secret("database"), admin_password=secret("dba"), **database)
    api.add("/channels", name="team", address=f"json://bot:{secret('hook')}@127.0.0.1:{at['port']}/{secret('path')}")

    for path, patch in {
        "/hosts/kvm": {"ssh": at | {"password": secret("ssh-2")}, "guest_login": guests | {"password": secret("g2")}},
        "/vsphere-servers/vc": {"password": secret("vsphere-2")},
        "/targets/lab/databases/orders": {"password": secret("database-2")},
        "/channels/team": {"address": f"json://127.0.0.1:{at['port']}/{secret('path-2')}?+Key={secret('header')}"},
    }.items():
        ok(api.client.patch(path, json=patch))

    for path, body in [
        ("/hosts", {"name": "a", "ssh": at | {"private_key": secret("no key")}}),
        ("/hosts", {"name": "a", "ssh": by_key | {"passphrase": secret("wrong")}}),
        ("/hosts", {"name": "a", "ssh": by_key | {"password": secret("both")}}),
        ("/hosts", {"name": "kvm", "ssh": at | {"password": secret("name taken")}}),
        ("/hosts", {"ssh": at | {"pasword": secret("misspelt"), "password": secret("long") * 200}}),
        ("/vsphere-servers", at | {"name": "b", "password": [secret("a list")]}),
        ("/targets/lab/databases", database | {"name": "b", "password": secret("two\nlines")}),
        ("/channels", {"name": "b", "address": secret("no address")}),
        ("/channels", {"name": "b", "address": f"nothing://{secret('scheme')}"}),
        ("/channels", {"name": "b", "address": f"slack://{secret('short')}"}),
        ("/auth/sign-in", {"username": "admin", "password": secret("wrong")}),
        ("/auth/join", {"token": secret("link"), "username": "bo", "password": MARK}),
    ]:
        assert api.client.post(path, json=body).is_client_error, body
    broken = api.client.post("/hosts", content=f'{{"password": "{MARK}', headers={"Content-Type": "application/json"})
    assert broken.is_client_error
    assert api.client.get("/runs", headers={"Authorization": f"Bearer {secret('token')}"}).is_client_error


def store_account_secrets(api, anonymous, provider):
    link = api.shown_once("/invitations", "link", role="member")
    ok(anonymous.post("/auth/join", json={"token": link, "username": "ana", "password": secret("password")}), 201)
    api.shown_once("/invitations", "link", role="viewer")
    api.shown_once("/users/ana/reset-link", "link")
    api.shown_once("/tokens", "token", name="ci")
    browser, page = provider.sign_in("cy", groups=["ops"])
    assert page == "/"
    api.secrets |= {provider.secret, api.client.headers["Authorization"].split()[1]}
    api.secrets |= {*anonymous.cookies.values(), *browser.cookies.values()}
    provider.configure(client_secret=secret("oidc"))
    assert "bad_answer" in provider.sign_in("cy", groups=["ops"])[1]


def stored_forms(db):
    """Neither may a secret come out sealed or hashed."""
    columns = [column for table in metadata.tables.values() for column in table.columns]
    kept = [column for column in columns if re.search(r"^sealed_|(password|token)_hash$", column.name)]
    values = {str(column): [value for value in db.scalars(select(column)) if value] for column in kept}
    assert [name for name, found in values.items() if not found] == ["setup_link.token_hash"], "store one of these too"
    return {value.decode() if isinstance(value, bytes) else value for found in values.values() for value in found}


def get_everything(client, document, values):
    """Each GET route must answer well to at least one of the values, so that no refusal passes for a clean answer."""
    failed = {}
    for path, operation in ((path, item["get"]) for path, item in document["paths"].items() if "get" in item):
        places = {each["name"]: each["in"] for each in operation.get("parameters", []) if each.get("required")}
        assert places.keys() <= values.keys(), f"store_results has no value for a parameter of {path}"
        places |= {"study": "query"} if path.endswith("/comparisons") else {}
        answers = []
        for picked in product(*(values[name] if isinstance(values[name], list) else [values[name]] for name in places)):
            given = dict(zip(places, map(str, picked), strict=True))
            query = {name: value for name, value in given.items() if places[name] == "query"}
            url = client.base_url.join(path.format(**given))
            answers.append(client.get(url, params=query, follow_redirects=False))
        if all(answer.is_error for answer in answers) and path != "/readyz":  # no worker runs here
            failed[path] = answers[0].text
    assert failed == {}


@pytest.fixture
def provider(database, app, monkeypatch):
    with provider_server() as http:
        yield Provider(http, app, monkeypatch)


def test_no_answer_export_or_log_holds_a_secret(client, anonymous, provider, app, db, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.INFO, "sqlalchemy.engine")  # every statement
    caplog.handler.setLevel(logging.DEBUG)
    api = Watched(client)
    store_host_secrets(api, tmp_path)
    store_account_secrets(api, anonymous, provider)
    values = store_results(client, db, tmp_path, secret("run"))
    deliver(uuid.UUID(values["delivery_id"]), "site.default")
    api.secrets |= stored_forms(db)

    get_everything(client, app.openapi(), values)
    ok(client.get("/audit", params={"limit": 500}))
    assert client.post("/figures/csv", json={"study": "s", "metric": "iops", "by": "platform"}).is_success

    ours = [record for record in caplog.records if not record.name.startswith(("authlib.oauth2", "authlib.oidc"))]
    ours = [record for record in ours if logging.getLogger(record.name).propagate]  # pytest taps muted loggers too
    outputs = [*api.seen, *((f"the log of {each.name}", caplog.handler.format(each).encode()) for each in ours)]
    assert sum(name.startswith("the log of pmemdash") for name, _ in outputs) > 0
    assert any(b"xl/workbook.xml" in content for _, content in outputs)
    anything = re.compile(b"|".join(re.escape(each.encode()) for each in api.secrets), re.IGNORECASE)
    assert {(name, found[0]) for name, content in outputs if (found := anything.search(content))} == set()
