"""From an address to the Apprise plug-in that sends to it. Import this late: Apprise is large.

Only four plug-ins are reachable, and only with the options listed here. Others would act on this machine: `template`
reads a file or a URL, and `pgp`, `pgppub` and `pgpprv` read and write keys. `format` would turn text into markup.
"""

import logging
import re
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Any

from apprise import AppriseAsset, NotifyBase
from apprise.plugins.custom_json import NotifyJSON
from apprise.plugins.email import NotifyEmail
from apprise.plugins.slack import NotifySlack
from apprise.plugins.workflows import NotifyWorkflows

from pmemdash.core.errors import Invalid

logging.getLogger("apprise").propagate = False  # its complaints quote the address
logging.getLogger("apprise").addHandler(logging.NullHandler())

_PATIENCE_S = 10
_FORMS = (
    "Use the URL of a Slack incoming webhook or of a Teams workflow, mailtos://USER:PASSWORD@SERVER?from=A&to=B, "
    "or jsons://HOST/PATH for a webhook at https://HOST/PATH"
)


class _PlainTeams(NotifyWorkflows):  # type: ignore[no-untyped-call]
    """Apprise's card has TextBlocks, which are Markdown and can mention people. A TextRun is only text."""

    link = ""

    def gen_payload(self, body: str, title: str = "", *_: Any, **__: Any) -> dict[str, Any]:
        lines = [line for line in body.splitlines() if line and line != self.link]
        runs = [{"text": title, "weight": "Bolder"}, *({"text": line} for line in lines)]
        card = {
            "type": "AdaptiveCard",
            "version": self.adaptive_card_version,
            "body": [{"type": "RichTextBlock", "inlines": [{"type": "TextRun", **run}]} for run in runs],
            "actions": [{"type": "Action.OpenUrl", "title": "Open in pmemdash", "url": self.link}],
        }
        attachment = {"contentType": "application/vnd.microsoft.card.adaptive", "contentUrl": None, "content": card}
        return {"type": "message", "attachments": [attachment]}


@dataclass(frozen=True)
class _Kind:
    plugin: Any
    schemes: str
    options: str
    prefixes: tuple[str, ...] = ()  # of further options: + for a header, - for a query parameter


_KINDS = {
    "slack": _Kind(NotifySlack, "slack", "to mode"),
    "teams": _Kind(_PlainTeams, "workflows workflow", "api-version sp sv sig pa route"),
    "mail": _Kind(NotifyEmail, "mailto mailtos", "from to cc bcc reply name smtp mode user pass verify"),
    "webhook": _Kind(NotifyJSON, "json jsons", "verify", ("+", "-")),
}


def _refuse(cause: str) -> Invalid:
    """No part of the address is repeated."""
    return Invalid(f"The address cannot be used: {cause}.", code="bad_address", fields={"address": cause})


def _parse(address: str) -> tuple[str, dict[str, Any]]:
    scheme = address.partition("://")[0].lower()
    address = address.replace("/#", "/%23")  # a Slack channel
    for name, kind in _KINDS.items():
        parse = kind.plugin.parse_url if scheme in kind.schemes.split() else kind.plugin.parse_native_url
        try:
            parts = parse(address)
        except Exception:  # Apprise raises what it likes, with the address in it
            parts = None
        if parts:
            return name, parts
    raise _refuse(f"it is not of a kind that pmemdash sends to. {_FORMS}")


def plugin_for(address: str) -> tuple[str, Any]:
    """With the name of its kind. Nothing is contacted."""
    if re.search(r"[\s\x00-\x1f\x7f]|%0[ad]", address, re.IGNORECASE):
        raise _refuse("it has a space or a line break. Write a space as %20")
    name, parts = _parse(address)
    kind = _KINDS[name]
    if any(key not in kind.options.split() and not key.startswith(kind.prefixes) for key in parts["qsd"]):
        allowed = [*kind.options.split(), *(f"{prefix}NAME" for prefix in kind.prefixes)]
        raise _refuse(f"after the ?, an address for {name} may have only {', '.join(allowed)}")
    asset = AppriseAsset(app_id="pmemdash", app_desc="pmemdash", image_url_mask="", image_url_logo="")
    fixed = {"asset": asset, "redirect": False, "cto": _PATIENCE_S, "rto": _PATIENCE_S}
    try:
        plugin = kind.plugin(**parts | fixed)
    except Exception:
        raise _refuse(f"a part that {name} needs is missing or malformed. {_FORMS}") from None
    if name == "slack" and plugin.mode not in ("hook", "gov-hook", "bot"):
        raise _refuse("a Slack workflow would read people's text as markup. Use an incoming webhook or a bot")
    if name == "mail" and not plugin.targets:
        raise _refuse("it names no recipient. Add to=ADDRESS")
    return name, plugin


def masked(kind: str, plugin: NotifyBase) -> str:
    """Only the domain, since some services keep the secret in the first part of the host's name."""
    if kind == "slack":
        return "slack://•••"
    host = str(getattr(plugin, "smtp_host", None) or plugin.host)
    try:
        ip_address(host.strip("[]"))
    except ValueError:
        labels = host.split(".")
        host = ".".join(["•••"] * (len(labels) != 2) + labels[-2:] * (len(labels) > 1))
    return f"{_KINDS[kind].schemes.split()[kind != 'teams' and bool(plugin.secure)]}://{host}/•••"
