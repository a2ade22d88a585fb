import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from pmemdash.embedded.instance import Instance, publish_instance
from testing.sshd import free_port


@pytest.fixture
def stranger():
    """A web server that is not pmemdash. It notes the headers that it is sent."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.seen.append(dict(self.headers))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"<html>")

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


@pytest.fixture
def instance(offline, server, token):
    (offline.folder / "data").mkdir()
    publish_instance(offline.folder / "data", Instance(server.url, token, server.settings))


def test_finds_the_local_instance(offline, instance, server):
    assert offline.json("runs") == []
    assert offline.json("runs", env={"PMEMDASH_URL": f"{server.url}/"}) == []


def test_the_local_token_goes_to_no_other_address(offline, instance, stranger, token):
    assert offline.json("runs", env={"PMEMDASH_URL": stranger.url}, status=1)["code"] == "bad_answer"
    [headers] = stranger.seen
    assert token not in str(headers)


def test_loopback_takes_no_proxy(cli, stranger):
    proxies = dict.fromkeys(("http_proxy", "HTTP_PROXY", "ALL_PROXY"), stranger.url) | {"no_proxy": "", "NO_PROXY": ""}
    assert cli.json("runs", env=proxies) == []
    assert stranger.seen == []


def test_a_silent_server_is_status_1(offline):
    url = f"http://127.0.0.1:{free_port()}"
    error = offline.json("runs", env={"PMEMDASH_URL": url}, status=1)
    assert error["code"] == "no_answer"
    assert url in error["detail"]


def test_a_wrong_token_is_status_2(cli):
    error = cli.json("runs", env={"PMEMDASH_TOKEN": "wrong"}, status=2)
    assert error["status"] == 401
    assert "PMEMDASH_TOKEN" in error["detail"]


@pytest.mark.parametrize("url", ["127.0.0.1:1", "http://user:hunter2@127.0.0.1:1", "http://127.0.0.1:port"])
def test_a_malformed_address_is_refused(offline, url):
    outcome = offline("runs", "--json", env={"PMEMDASH_URL": url}, status=2)
    assert outcome.json["code"] == "bad_url"
    assert "hunter2" not in outcome.err


def test_a_name_cannot_reach_another_route(cli, local):
    assert cli.json("host", "show", "../targets/local", status=2)["code"] == "usage"
    assert cli.json("host", "show", "local?x=1", status=2)["code"] == "no_such_host"
