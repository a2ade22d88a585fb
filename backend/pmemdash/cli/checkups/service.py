"""The checks of the running service: its API, workers, hosts and machines."""

import time
from dataclasses import dataclass
from datetime import datetime

import httpx2

from pmemdash.cli.checkups.verdicts import Result, cause, judge_clock, skipped
from pmemdash.cli.connection import Server, connect
from pmemdash.cli.errors import CommandError
from pmemdash.cli.output import Document

_ANSWER_S = 20
_KINDS = {"worker": "site workers", "ingest": "ingest workers", "scheduler": "schedulers"}


@dataclass(frozen=True)
class Documents:
    status: Document
    hosts: list[Document]
    queue: Document


def ask_server() -> tuple[Result, Documents | None, list[Result]]:
    """Its own check, what it told, and what that says of its stores."""
    try:
        api, asked_at = connect(), time.time()
        status = api.get("status", timeout_s=_ANSWER_S)
        clock = judge_clock(datetime.fromisoformat(status["now"]).timestamp(), asked_at, time.time())
        documents = Documents(status, list(api.list_all("hosts")), api.get("queue", timeout_s=_ANSWER_S))
    except CommandError as error:
        message, _, advice = error.detail.partition(". ")
        failed = Result("api", "failed", message.rstrip(".") + ".", advice or "See the API's log.")
        return failed, None, skipped(("database", "schema", "clock", "redis"), "It needs the API or the settings.")
    redis = Result("redis", "failed", "It does not answer the API.", "Start it, or correct PMEMDASH_REDIS_URL there.")
    stores = [
        Result("database", "ok", "It answers the API."),
        Result("schema", "ok", "It is that of the API's version."),
        clock,
        Result("redis", "ok", "It answers the API.") if status["redis_answers"] else redis,
    ]
    return Result("api", "ok", f"pmemdash {status['version']} answers at {api.page_url('')}."), documents, stores


def check_workers(status: Document) -> list[Result]:
    problems = [
        Result("workers", "failed" if one["severity"] == "error" else "warning", one["message"], one["advice"])
        for one in status["problems"]
    ]
    alive = [process["kind"] for process in status["processes"] if process["alive"]]
    counts = ", ".join(f"{name}: {alive.count(kind)}" for kind, name in _KINDS.items())
    return problems or [Result("workers", "ok", f"{counts.capitalize()}.")]


def check_hosts(hosts: list[Document]) -> list[Result]:
    """Only a warning, since the service and the other hosts go on."""
    found = []
    for host in hosts:
        name, failure = host["name"], (host["report"] or {}).get("failure") or {}
        if host["state"] not in ("ready", "unchecked"):
            message = f"{name}: {failure.get('message') or host['state'].replace('_', ' ') + '.'}"
            advice = f"See `pmemdash host show {name}`. Once it is mended, run `pmemdash host check {name}`."
            found.append(Result("hosts", "warning", message, f"{failure.get('advice') or ''} {advice}".strip()))
    return found or [Result("hosts", "ok", f"Hosts: {len(hosts)}. None failed its last check.")]


def check_machines(queue: Document) -> list[Result]:
    found = []
    for machine in queue["machines"]:
        name, behind = machine["machine"], f"Waiting for it: {len(machine['waiting'])}."
        if holder := machine["holder"]:
            found.append(_judge_holder(name, holder, behind))
        for closed in machine["reservations"]:
            if closed["kind"] == "maintenance" and closed["ends_at"] is None:
                advice = f"When it is ready, run `pmemdash host maintenance {machine['hosts'][0]} --end`."
                message = f"{name} is in maintenance with no end: {closed['note'].rstrip('.')}. {behind}"
                found.append(Result("machines", "warning", message, advice))
    return found or [Result("machines", "ok", "None is held.")]


def _judge_holder(machine: str, holder: Document, behind: str) -> Result:
    who = f"run {holder['number']}" if holder["number"] else f"a job ({holder['title']})"
    since = datetime.fromisoformat(holder["since"]).astimezone()
    held = f"{machine} has been held by {who} since {since:%Y-%m-%d %H:%M}"
    if not (holder["overdue"] or holder["waiting_for"]):
        return Result("machines", "ok", f"{held}. {behind}")
    look = f"pmemdash show {holder['number']}" if holder["number"] else "pmemdash queue"
    message = f"{held}. {holder['waiting_for'] or 'That is longer than expected.'} {behind}"
    return Result("machines", "warning", message, f"See `{look}`. A hold ends once the host has been cleaned up.")


def check_public_url(url: str | None) -> list[Result]:
    if not url:
        advice = "Give the service the address at which people reach it, or its links point to 127.0.0.1."
        return [Result("public_url", "warning", "PMEMDASH_PUBLIC_URL is not set here.", advice)]
    site = Server(url.rstrip("/"), None)
    try:
        with httpx2.Client(transport=httpx2.HTTPTransport() if site.is_loopback else None, timeout=5) as client:
            answer = client.get(f"{site.url}/healthz")
        trouble = None if b'"alive"' in answer.content else f"It answered {answer.status_code}, but not as pmemdash."
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        trouble = cause(error)
    if trouble:  # only a warning, since people may reach what this machine cannot
        advice = "See that the API and any proxy in front of it are running, or correct PMEMDASH_PUBLIC_URL."
        return [Result("public_url", "warning", f"pmemdash is not to be reached at {url} from here. {trouble}", advice)]
    if url.startswith("http://") and not site.is_loopback:
        advice = "Put a TLS proxy in front, and set PMEMDASH_PUBLIC_URL to its address."
        return [Result("public_url", "warning", f"{url} carries passwords and tokens unencrypted.", advice)]
    return [Result("public_url", "ok", f"pmemdash answers at {url}.")]
