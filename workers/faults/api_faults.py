"""The API is killed during an upload, and the client sends it again with the same key."""

import socket
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import httpx2

from testing.waiting import eventually
from workers.faults.fault import Fault

_LARGE_BYTES = 3 * 2**20  # more than the API keeps in memory


def _request(world, upload, port):
    headers = {"Idempotency-Key": upload.key}
    url = f"http://127.0.0.1:{port}/api/v1/uploads"
    return world.client.http.build_request("POST", url, headers=headers, **upload.form)


def _kill_in_body(world, rng):
    victim = rng.choice(world.processes.of("api"))
    upload, port = world.traffic.new_upload(_LARGE_BYTES), world.processes.ports[victim]
    request = _request(world, upload, port)
    body = request.read()
    head = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())
    with socket.create_connection(("127.0.0.1", port), timeout=60) as connection:
        connection.sendall(f"POST {request.url.path} HTTP/1.1\r\n{head}\r\n".encode())
        connection.sendall(body[: int(len(body) * rng.uniform(0.5, 0.99))])
        time.sleep(rng.uniform(0.1, 0.5))
        world.processes.kill(victim)
    world.processes.start(victim)
    assert "Idempotent-Replayed" not in world.traffic.send(upload).headers, "half an upload was stored"
    _await_return(world, victim)


def _kill_at_commit(point, stored, world, rng):
    victim = rng.choice(world.processes.of("api"))
    upload = world.traffic.new_upload(_LARGE_BYTES)
    with ThreadPoolExecutor(1) as pool, world.trap(f"request {upload.key} {point}") as caught:
        sending = pool.submit(world.client.http.send, _request(world, upload, world.processes.ports[victim]))
        caught()
        world.processes.kill(victim)
    assert isinstance(sending.exception(), httpx2.TransportError), "the API answered before it had committed"
    world.processes.start(victim)
    replayed = "Idempotent-Replayed" in world.traffic.send(upload).headers
    assert replayed == stored, f"the repeat was {'' if replayed else 'not '}answered as one"
    _await_return(world, victim)


def _await_return(world, name):
    def listens():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", world.processes.ports[name])) == 0

    eventually(listens, what=f"the return of {name}")


FAULTS = [
    Fault("kill-api-in-body", _kill_in_body),
    Fault("kill-api-before-commit", partial(_kill_at_commit, "is done", False)),
    # PostgreSQL goes through with a commit that has begun, though nobody is left to hear of it.
    Fault("kill-api-after-commit", partial(_kill_at_commit, "commits", True)),
]
