"""`rediss://` against a real Redis."""

import os
import shutil
import subprocess

import pytest
from redis import Redis, RedisError

from pmemdash.core import queue
from pmemdash.core.settings import get_settings
from testing.sshd import free_port
from testing.waiting import eventually


@pytest.fixture(scope="module")
def tls_redis(tmp_path_factory):
    """Its port, and its certificate, which names only 127.0.0.1."""
    if not (shutil.which("redis-server") and shutil.which("openssl")):
        pytest.skip("needs the system's redis-server and openssl")
    folder, port = tmp_path_factory.mktemp("tls"), free_port()
    certify = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem"
    subject = "-subj /CN=redis -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(f"{certify} {subject}".split(), cwd=folder, check=True, capture_output=True)
    listen = f"--bind 127.0.0.1 --port 0 --tls-port {port} --requirepass secret --logfile {os.devnull}"
    tls = "--tls-cert-file cert.pem --tls-key-file key.pem --tls-auth-clients no"

    def answers():
        try:
            return Redis("127.0.0.1", port, password="secret", ssl=True, ssl_ca_certs=str(folder / "cert.pem")).ping()
        except RedisError:
            return False

    with subprocess.Popen(f"redis-server {listen} {tls}".split(), cwd=folder) as server:
        try:
            eventually(answers, what="Redis's start")
            yield port, folder / "cert.pem"
        finally:
            server.kill()


@pytest.mark.parametrize(
    ("host", "query", "accepted"),
    [("127.0.0.1", "?ssl_ca_certs={}", True), ("127.0.0.1", "", False), ("localhost", "?ssl_ca_certs={}", False)],
)
def test_the_certificate_and_its_name_are_verified(database, tls_redis, monkeypatch, host, query, accepted):
    port, certificate = tls_redis
    monkeypatch.setenv("PMEMDASH_REDIS_URL", f"rediss://:secret@{host}:{port}/0{query.format(certificate)}")
    monkeypatch.setattr(queue, "get_settings", get_settings.__wrapped__)
    monkeypatch.setattr(queue, "get_celery", queue.get_celery.__wrapped__)

    assert queue.redis_answers() == accepted
