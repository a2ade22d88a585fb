import httpx2

from pmemdash.accounts.rates import RateLimit
from pmemdash.cli import api
from pmemdash.cli.files import OutgoingFile
from testing.waiting import ok


def test_an_upload_that_meets_the_rate_limit_waits_and_is_sent_again(client, limit_rate, monkeypatch, captures):
    waits, sent = [], []

    def relay(request):
        body = b"".join(request.stream)  # anew each time, as a socket would ask for it
        answer = client.post(request.url.path.removeprefix("/api/v1"), content=body, headers=request.headers)
        return httpx2.Response(answer.status_code, headers={"Retry-After": "60"}, json=answer.json())

    monkeypatch.setenv("PMEMDASH_URL", "http://127.0.0.1:1")
    monkeypatch.setenv("PMEMDASH_TOKEN", client.headers["authorization"].split()[1])
    monkeypatch.setattr(httpx2.HTTPTransport, "handle_request", lambda _, request: relay(request))
    monkeypatch.setattr(api, "time", type("Clock", (), {"sleep": waits.append}))
    limit_rate(RateLimit(1, clock=lambda: sum(waits)))
    ok(client.get("/runs"))
    file = OutgoingFile(min((captures / "fio").glob("*.out")), sent.append)

    answer = api.Api().post_form("uploads", fields={"study": "s"}, files=[("file", ("fio.out", file))])

    assert (len(answer["runs"]), waits, sum(sent)) == (1, [60], file.size_bytes)
