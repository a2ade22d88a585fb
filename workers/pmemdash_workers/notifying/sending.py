"""Hands one message to Apprise. As a program it reads both address and message as JSON, and prints the result."""

import json
import logging
import re
import sys
from http.client import responses

from apprise import LogCapture, NotifyFormat

from pmemdash.core.errors import AppError
from pmemdash.notifications.addresses import plugin_for
from pmemdash.notifications.message import Message


def send(address: str, message: Message) -> str | None:
    """What went wrong, or None."""
    try:
        kind, plugin = plugin_for(address)
    except AppError as error:
        return error.detail
    title, body = message.title, "\n".join([*message.lines, message.url])
    if kind == "teams":
        plugin.link = message.url
    elif kind == "webhook":
        plugin.payload_extras = {"id": message.id, "event": message.event, "url": message.url}
    elif kind == "mail":
        title = title.replace("=?", "= ?")  # or a mail reader would decode it
    # As text, it is escaped for Slack and sent as text/plain by mail. Teams' card needs no escapes.
    body_format = None if kind == "teams" else NotifyFormat.TEXT
    with LogCapture(level=logging.DEBUG, fmt="%(message)s") as log:  # type: ignore[no-untyped-call]
        sent = plugin.notify(body=body, title=title, notify_type=message.tone, body_format=body_format)
        return None if sent else _cause(log.getvalue())


_CAUSES = {
    "CERTIFICATE_VERIFY_FAILED": "The server's certificate is not trusted.",
    r"\[SSL": "No TLS connection could be made. Check the scheme and the port.",
    "STARTTLS": "The mail server does not offer STARTTLS.",
    "timed out": "The server did not answer in time.",
    "Connection refused": "The server refused the connection.",
    "Name or service not known|name resolution|Failed to resolve": "The server's name could not be resolved.",
    r"\(53[045], ": "The mail server refused the login.",
    "was refused|Sending email to": "The mail server refused the sender or a recipient.",
    "Connection error": "The server could not be reached.",
}


def _cause(log: str) -> str:
    """Always in our own words, since Apprise's and the server's may quote the address."""
    if found := re.search(r"^Failed to send.*error=(\d{3})\.$", log, re.MULTILINE):
        status = int(found[1])
        answer = f"The server answered {status} {responses.get(status, '')}".strip()
        return f"{answer}, but did not take the message." if status < 300 else f"{answer}."
    return next((cause for sign, cause in _CAUSES.items() if re.search(sign, log)), "The message was not accepted.")


if __name__ == "__main__":
    given = json.load(sys.stdin)
    json.dump({"error": send(given["address"], Message(**given["message"]))}, sys.stdout)
