"""What a worker does on a host for `pmemdash host`: fetching its keys, and checking it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from pmemdash.cli.errors import CommandError, Refused
from pmemdash.cli.output import Document, tell
from pmemdash.cli.polling import poll
from pmemdash.cli.prompts import confirm
from pmemdash.cli.views.hosts import tell_offered_key
from pmemdash.cli.views.notes import failure_words
from pmemdash.cli.views.progress import spinner

if TYPE_CHECKING:
    from pmemdash.cli.api import Api


def check(api: "Api", name: str, timeout_s: float | None) -> Document:
    """The host, with a fresh report."""
    try:
        return _run_job(api, name, ("check",), f"Checking {name}", timeout_s)
    except Refused as error:
        if error.code == "host_key_unconfirmed":  # that is the check's answer, not a mistake in asking for it
            raise CommandError(error.code, error.detail, error.known) from error
        raise


def is_usable(host: Document) -> bool:
    report = host["report"]
    return (
        host["state"] in ("ready", "needs_attention")
        and not report["failure"]
        and all(finding["severity"] != "error" for finding in report["findings"])
    )


def pin_keys(api: "Api", name: str, fingerprints: list[str], timeout_s: float | None) -> Document:
    """A jump host's key comes first, since the host's own can only be fetched through it."""
    host: Document = api.get("hosts", name)
    hops = ["jump", "host"] if host["ssh"] and host["ssh"]["jump"] else ["host"]
    if len(fingerprints) > len(hops):
        raise Refused("usage", f"--fingerprint is given {len(fingerprints)} times, more than {name} has keys.")
    # A single fingerprint for two hops is for whichever key is offered first.
    expected = dict(zip(hops, fingerprints, strict=True)) if len(fingerprints) == len(hops) else {}
    spare = [] if expected else list(fingerprints)

    for _ in hops:
        host = _run_job(api, name, ("host-key", "fetch"), f"Fetching the key of {name}", timeout_s)
        offered = host["offered_key"]
        if offered is None:
            tell(f"{name} still has the key that is pinned.")
            break
        tell_offered_key(host)
        confirmed = expected.get(offered["hop"]) or (spare.pop() if spare else None)
        if confirmed is None:
            confirm("Is that its fingerprint?", instead="Compare the fingerprint, then pass it with --fingerprint.")
        host = api.post("hosts", name, "host-key", "confirm", body={"fingerprint": confirmed or offered["fingerprint"]})
        tell(("Pinned.", "green"))
        if offered["hop"] == "host":
            break

    pinned = _pinned(host)
    wrong = [one for hop, one in expected.items() if pinned[hop] != one] + list({*spare} - {*pinned.values()})
    if wrong:
        raise Refused("fingerprint_mismatch", f"{wrong[0]} is not the key that is pinned and offered for {name}.")
    # Pinning the last key starts a check.
    return _wait(api, ("hosts", name), lambda latest: not latest["checking"], f"Checking {name}", timeout_s)


def _pinned(host: Document) -> dict[str, str | None]:
    logins = {"jump": host["ssh"]["jump"], "host": host["ssh"]}
    return {hop: login and login["host_key"] and login["host_key"]["fingerprint"] for hop, login in logins.items()}


def _run_job(api: "Api", name: str, route: tuple[str, ...], title: str, timeout_s: float | None) -> Document:
    started = api.post("hosts", name, *route)
    job = _wait(api, ("jobs", started["id"]), lambda latest: latest["finished_at"] is not None, title, timeout_s)
    if failure := job["failure"]:
        raise CommandError(failure["code"], failure_words(failure), {"failure": failure})
    host: Document = api.get("hosts", name)
    return host


def _wait(
    api: "Api", path: tuple[str, ...], is_done: Callable[[Document], bool], title: str, timeout_s: float | None
) -> Document:
    try:
        with spinner(title):
            return next(filter(is_done, poll(api, *path, timeout_s=timeout_s)))
    except CommandError as error:
        if error.code != "timeout":
            raise
        advice = "The job goes on. If it never ends, see that a worker serves the host's site."
        raise CommandError(error.code, f"{title}: {error.detail} {advice}") from error
