import json

import pytest
import requests
from apprise.plugins.slack import NotifySlack

from pmemdash.core.errors import Invalid
from pmemdash.notifications.addresses import masked, plugin_for
from pmemdash.notifications.message import Message
from pmemdash_workers.notifying.sending import send
from testing.receivers import Smtp, Webhook, receiver
from testing.texts import HOSTILE

TEXT = f"{HOSTILE} <!channel> <at>all</at> [a](b) *c*"
MESSAGE = Message("1", "run_failed", "failure", TEXT, [TEXT], "http://127.0.0.1/runs/1?a=1&b=2")
TEAMS = (
    "https://x.westus.logic.azure.com:443/workflows/abc/triggers/manual/paths/invoke?api-version=1&sp=%2F&sv=1.0&sig="
)


@pytest.mark.parametrize(
    ("address", "kind", "shown"),
    [
        ("https://hooks.slack.com/services/T1/B2/SECRET", "slack", "slack://•••"),
        ("slack://xoxb-1234-SECRET/#lab", "slack", "slack://•••"),
        (f"{TEAMS}SECRET", "teams", "workflows://•••.azure.com/•••"),
        ("mailtos://me:SECRET@example.com?to=a@example.com", "mail", "mailtos://example.com/•••"),
        ("jsons://SECRET.example.com/SECRET?+Authorization=SECRET&-k=SECRET", "webhook", "jsons://•••.example.com/•••"),
    ],
)
def test_an_address_is_recognised_and_masked(address, kind, shown):
    found, plugin = plugin_for(address)
    assert (found, masked(found, plugin)) == (kind, shown)


@pytest.mark.parametrize(
    "address",
    [
        "syslog://SECRET",
        "dbus://SECRET",
        "SECRET",
        "http://127.0.0.1/SECRET",
        "json://",
        "slack://SECRET",
        "slack://T1/B2/SECRET?template=FILE",
        "slack://T1/B2/SECRET?a=1;%54emplate=FILE",
        "https://hooks.slack.com/triggers/T1/2/SECRET",
        f"{TEAMS}SECRET&template=FILE",
        "mailto://me:SECRET@127.0.0.1?from=a@example.com&pgpprv=FILE",
        "mailto://me:SECRET@127.0.0.1?from=a@example.com&format=html",
        "json://127.0.0.1/SECRET?+A=b%0d%0aC:d",
        "json://127.0.0.1/SECRET syslog://",
    ],
)
def test_what_could_act_on_this_machine_is_refused_unquoted(address, tmp_path, caplog):
    (tmp_path / "file").write_text("{}")
    with pytest.raises(Invalid) as refusal:
        plugin_for(address.replace("FILE", str(tmp_path / "file")))
    assert "secret" not in (refusal.value.detail + caplog.text).lower()


def test_slack_gets_escaped_text(monkeypatch):
    with receiver(Webhook) as server:
        monkeypatch.setattr(NotifySlack, "webhook_url", f"http://{server.address}")
        assert send("https://hooks.slack.com/services/T1/B2/C3", MESSAGE) is None
    [(path, payload)] = server.received
    [attachment] = payload["attachments"]
    escaped = TEXT.replace("<", "&lt;").replace(">", "&gt;")
    assert (path, payload["mrkdwn"], attachment["title"]) == ("/T1/B2/C3", False, escaped)
    assert attachment["text"] == f"{escaped}\n{MESSAGE.url.replace('&', '&amp;')}"
    assert "github" not in json.dumps(payload)


def test_teams_gets_text_runs_and_no_mention(monkeypatch):
    post = requests.post
    with receiver(Webhook) as server:
        monkeypatch.setattr(requests, "post", lambda _, **given: post(f"http://{server.address}", **given))
        assert send("workflows://127.0.0.1/abc/def", MESSAGE) is None
    card = server.received[0][1]["attachments"][0]["content"]
    assert [(run["type"], run["text"]) for block in card["body"] for run in block["inlines"]] == [("TextRun", TEXT)] * 2
    assert card["actions"][0]["url"] == MESSAGE.url
    assert "msteams" not in card


def test_mail_is_plain_text_with_no_added_header():
    message = Message(**vars(MESSAGE) | {"title": f"{HOSTILE} =?utf-8?q?x?=\r\nBcc: c@example.com"})
    with receiver(Smtp) as server:
        assert send(f"mailto://{server.address}?from=a@example.com&to=b@example.com", message) is None
    [(recipients, mail)] = server.received
    assert (recipients, mail["Bcc"], mail.get_content_type()) == (["b@example.com"], None, "text/plain")
    assert mail["Subject"] == f"{HOSTILE} = ?utf-8?q?x?= Bcc: c@example.com"
    assert mail.get_content().splitlines() == [TEXT, MESSAGE.url]


def test_a_failure_is_told_without_the_address():
    with receiver(Webhook) as server:
        server.status = 404
        assert send(f"json://{server.address}/SECRET", MESSAGE) == "The server answered 404 Not Found."
    assert send(f"json://{server.address}/SECRET", MESSAGE) == "The server refused the connection."
