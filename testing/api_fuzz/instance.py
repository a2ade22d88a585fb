"""The API in this process, on a database of its own, with no worker and no way to the network."""

import os
import secrets
import socket
import sys
import tempfile
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from fastapi.testclient import TestClient
from pydantic import SecretStr
from sqlalchemy import func, update
from sqlalchemy.orm import Session

from pmemdash import bootstrap
from pmemdash.accounts.passwords import hash_password
from pmemdash.app import API, create_app
from pmemdash.core.database import get_engine
from pmemdash.core.ssh_keys import fingerprint
from pmemdash.hosts.service import get_host, get_target
from pmemdash.jobs.models import Job
from testing import factories
from testing.api_fuzz import rewinding
from testing.filled import PASSWORD, fill
from testing.inventories import HOST_KEY
from testing.services import services
from testing.uploads import upload
from testing.waiting import ok


class Contacted(BaseException):
    """Not an Exception, so that no library takes it for a host that is down."""


def _forbid_the_network(event, arguments):
    """PostgreSQL and Redis are on Unix sockets."""
    looks_up = event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr")
    sends = event in ("socket.connect", "socket.sendto") and arguments[0].family != socket.AF_UNIX
    if looks_up or sends or event == "subprocess.Popen":
        raise Contacted(f"the API itself tried {event}{arguments}")


def _store_more(client, db, values):
    """States that a worker would have left, so that more requests reach their logic."""
    ok(client.post("/hosts/kvm/targets", json={"vm": "db 1", "changes_allowed": True}))
    db.execute(
        update(Job).where(Job.id != values["job_id"]).values(status="succeeded", due_at=None, finished_at=func.now())
    )
    get_target(db, "db-1").ssh.host_key = HOST_KEY
    get_target(db, "db-1").ssh.offered_host_key = get_host(db, "lab").ssh.offered_host_key = HOST_KEY
    db.commit()
    fio = Path(__file__).parents[2] / "backend/tests/formats/fixtures/run/fio.json"
    [run] = upload(client, {"fio.json": fio.read_bytes()}, study="uploaded")
    finding = {key: run["findings"][0][key] for key in ("code", "message")}
    acknowledged = ok(client.post(f"/runs/{run['id']}/acknowledgements", json=finding | {"reason": "It is a trial."}))
    finding = {key: run["findings"][-1][key] for key in ("code", "message")}
    return (
        values
        | finding
        | {
            "acknowledgement_id": acknowledged["id"],
            "batch": [run["batch"], values["batch"]],
            "bundle": client.get("/studies/uploaded/bundle").content,
            "ends_at": (datetime.now(UTC) + timedelta(days=2)).isoformat(),
            "fingerprint": fingerprint(HOST_KEY),
            "fio": fio.read_bytes(),
            "run": [run["id"], *values["run"]],
            "study": [*values["study"], "uploaded"],
            "target": ["lab", "db-1", "local"],
        }
    )


@contextmanager
def filled_instance():
    """Gives an admin's client, the OpenAPI document, and the ids and names of the records. For one use in a process."""
    with services() as started, tempfile.TemporaryDirectory(prefix="pmemdash-fuzz-") as folder:
        for name in [name for name in os.environ if name.startswith("PMEMDASH_")]:
            del os.environ[name]
        os.environ.update(
            PMEMDASH_DATABASE_URL=started.database_url,
            PMEMDASH_REDIS_URL=started.redis_url,
            PMEMDASH_RATE_LIMIT="0",
            PMEMDASH_SECRET_KEY=secrets.token_urlsafe(32),
        )
        bootstrap.migrate()
        app = create_app()
        with Session(get_engine(), expire_on_commit=False) as db:
            admin = factories.make_user(db)
            admin.password_hash = hash_password(SecretStr(PASSWORD))
            headers = {"Authorization": f"Bearer {factories.make_token(db, admin)}"}
            db.commit()
            filler = TestClient(app, base_url=f"http://testserver{API}", headers=headers)
            values = _store_more(filler, db, fill(filler, db, Path(folder)))
        rewinding.keep()
        document = app.openapi()
        with TestClient(app, headers=headers, follow_redirects=False) as client:
            sys.addaudithook(_forbid_the_network)
            yield client, document, values
        get_engine().dispose()
