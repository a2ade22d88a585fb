"""A patient user of the API, behind a load balancer."""

import itertools
import time
import uuid

import httpx2

_PATIENCE_S = 180


class Client:
    """It takes the API processes in turn, and repeats a request that got no answer or was told to come back."""

    def __init__(self, ports, token):
        self.ports = itertools.cycle(ports)
        self.headers = {"Authorization": f"Bearer {token}"}
        self.http = httpx2.Client(headers=self.headers, trust_env=False, timeout=60)

    def once(self, method, path, port=None, **options):
        return self.http.request(method, f"http://127.0.0.1:{port or next(self.ports)}/api/v1{path}", **options)

    def request(self, method, path, key=None, **options):
        headers = {"Idempotency-Key": key or str(uuid.uuid4())}
        deadline = time.monotonic() + _PATIENCE_S
        while True:
            try:
                answer = self.once(method, path, headers=headers, **options)
                if answer.status_code not in (429, 503):
                    return answer
            except httpx2.TransportError as error:
                answer = error
            assert time.monotonic() < deadline, f"{method} {path} got only {answer!r} for {_PATIENCE_S} s"
            time.sleep(0.3)

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, **options):
        return self.request("POST", path, **options)

    def patch(self, path, **options):
        return self.request("PATCH", path, **options)

    def delete(self, path, **options):
        return self.request("DELETE", path, **options)
