"""Requests to the REST API. Whatever goes wrong with one becomes a CommandError."""

import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Any
from urllib.parse import quote, urlencode

import httpx2

from pmemdash.cli.connection import API_PATH, Server, find_server
from pmemdash.cli.errors import CommandError, Refused, ServerAway
from pmemdash.cli.output import Document

_CONNECT_S = 10
_ANSWER_S = 120
_PAGE_SIZE = 500
_PASSING_STATUSES = (429, 502, 503, 504)
_RETRY_PAUSES_S = (0, 1, 2, 4, 8)
_RATE_PATIENCE_S = 120
_NOT_SENT = (httpx2.ConnectError, httpx2.ConnectTimeout)


class Api:
    """A path is given as its segments, so that a name can never reach another route."""

    def __init__(self) -> None:
        self._server = find_server()
        # Given a transport, httpx2 ignores the environment's proxies but still takes its certificates.
        self._client = httpx2.Client(transport=httpx2.HTTPTransport() if self._server.is_loopback else None)

    def page_url(self, path: str, query: Mapping[str, Any] | None = None) -> str:
        given = _given(query or {})
        return self._server.url + path + (f"?{urlencode(given, doseq=True, quote_via=quote)}" if given else "")

    def run_url(self, run: Document) -> str:
        return self.page_url(f"/runs/{run['number']}")

    def get(self, *path: str, query: Mapping[str, Any] | None = None, timeout_s: float = _ANSWER_S) -> Any:
        return self._json("GET", path, timeout_s, params=_given(query or {}))

    def post(self, *path: str, body: Document | None = None) -> Any:
        return self._json("POST", path, _ANSWER_S, json=body)

    def post_once(self, *path: str, body: Document) -> Any:
        """For launches. With its key, a request whose answer was lost can be sent again."""
        key = {"Idempotency-Key": str(uuid.uuid4())}
        lost: ServerAway | None = None
        for pause_s in _RETRY_PAUSES_S:
            time.sleep(pause_s)
            try:
                return self._json("POST", path, _ANSWER_S, json=body, headers=key)
            except ServerAway as error:
                if lost is None and isinstance(error.__cause__, _NOT_SENT):
                    raise
                lost = lost or error  # only the first one warns that the request may have been taken
        assert lost
        raise lost

    def post_form(self, *path: str, fields: Mapping[str, Any], files: list[tuple[str, Any]]) -> Any:
        """It has no time limit: the server answers only once it has stored every file."""
        return self._json("POST", path, None, data=_given(fields), files=files)

    def put(self, *path: str, body: Document) -> Any:
        return self._json("PUT", path, _ANSWER_S, json=body)

    def patch(self, *path: str, body: Document) -> Any:
        return self._json("PATCH", path, _ANSWER_S, json=body)

    def delete(self, *path: str, query: Mapping[str, Any] | None = None) -> Any:
        return self._json("DELETE", path, _ANSWER_S, params=_given(query or {}))

    def list_all(self, *path: str, query: Mapping[str, Any] | None = None) -> Iterator[Document]:
        paging: Document = {"limit": _PAGE_SIZE, **(query or {})}
        while True:
            page = self.get(*path, query=paging)
            yield from page["items"]
            if page["next_cursor"] is None:
                return
            paging["cursor"] = page["next_cursor"]

    def stream(self, *path: str) -> Iterator[bytes]:
        with self._request("GET", path, _ANSWER_S) as response:
            yield from response.iter_bytes()

    def _json(self, method: str, path: tuple[str, ...], timeout_s: float | None, **content: Any) -> Any:
        with self._request(method, path, timeout_s, **content) as response:
            response.read()
        try:
            return None if response.status_code == 204 else response.json()
        except ValueError:
            raise _not_pmemdash(self._server, response) from None

    @contextmanager
    def _request(
        self, method: str, path: tuple[str, ...], timeout_s: float | None, **content: Any
    ) -> Iterator[httpx2.Response]:
        # Each time, since a local instance that has restarted has a new token, and perhaps a new port.
        server = self._server = find_server()
        headers = content.pop("headers", {}) | ({"Authorization": f"Bearer {server.token}"} if server.token else {})
        try:
            request = self._client.build_request(
                method,
                "/".join([server.url + API_PATH, *map(_segment, path)]),
                headers=headers,
                timeout=httpx2.Timeout(timeout_s, connect=min(_CONNECT_S, timeout_s or _CONNECT_S)),
                **content,
            )
            with closing(self._send(request, timeout_s or _RATE_PATIENCE_S)) as response:
                if not response.is_success:
                    response.read()
                    raise _problem(server, response)
                yield response
        except UnicodeError as error:
            raise Refused("usage", "An argument is not valid UTF-8 text.") from error
        except httpx2.InvalidURL as error:
            raise Refused("bad_url", f"Cannot make a request to {server.url}: {error}") from error
        except httpx2.RequestError as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                advice = "If a private authority signed it, set SSL_CERT_FILE to that authority's certificate."
                cause = f"The certificate of {server.url} is not trusted: {error}."
                raise CommandError("bad_certificate", f"{cause} {advice}") from error
            unsure = method != "GET" and not isinstance(error, _NOT_SENT)
            advice = "It may have taken the request, so look before you repeat it." if unsure else "Is it running?"
            cause = str(error).rstrip(".") or type(error).__name__
            raise ServerAway("no_answer", f"{server.url} did not answer: {cause}. {advice}") from error

    def _send(self, request: httpx2.Request, patience_s: float) -> httpx2.Response:
        """Waits out the rate limit. A request that met it was not taken, so a change is safe to repeat."""
        while True:
            response = self._client.send(request, stream=True)
            asked = response.headers.get("Retry-After", "")
            if response.status_code != 429 or not asked.isdecimal() or (wait_s := max(int(asked), 1)) > patience_s:
                return response
            response.close()
            time.sleep(wait_s)
            patience_s -= wait_s


def _given(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None and value != []}


def _segment(name: str) -> str:
    if name in ("", ".", "..") or "/" in name:
        raise Refused("usage", f"{name!r} is not a name or an id.")
    return quote(name, safe="")


def _problem(server: Server, response: httpx2.Response) -> CommandError:
    try:
        problem = response.json()
        code, detail = str(problem["code"]), str(problem["detail"])
    except (ValueError, KeyError, TypeError):
        return _not_pmemdash(server, response)
    if response.status_code == 401:
        detail += f" {'Check' if server.token else 'Set'} PMEMDASH_TOKEN: it must be an API token of {server.url}."
    if response.status_code in _PASSING_STATUSES:
        return ServerAway(code, detail, problem)
    return (Refused if response.is_client_error else CommandError)(code, detail, problem)


def _not_pmemdash(server: Server, response: httpx2.Response) -> CommandError:
    answer = f"{server.url} answered {response.status_code} {response.reason_phrase}"
    if response.status_code in _PASSING_STATUSES:
        return ServerAway("no_answer", f"{answer}. Try again shortly.")
    if response.status_code == 413:
        return Refused("too_large", f"{answer}. Send fewer files at a time.")
    moved = f" and points to {response.headers['location']}" if "location" in response.headers else ""
    return CommandError("bad_answer", f"{answer}{moved}, which is not how pmemdash answers. Check PMEMDASH_URL.")
