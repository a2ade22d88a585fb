"""Checking hosts, targets and vSphere servers, and pinning keys. `route` is the API's name for their kind."""

from typing import TYPE_CHECKING

from pmemdash.cli import jobs
from pmemdash.cli.errors import CommandError, Refused
from pmemdash.cli.output import Document, tell
from pmemdash.cli.prompts import confirm
from pmemdash.cli.views.checks import tell_offered_key

if TYPE_CHECKING:
    from pmemdash.cli.api import Api


def check(api: "Api", route: str, name: str, timeout_s: float | None) -> Document:
    """Its document, with a fresh report."""
    try:
        job = api.post(route, name, "check")
    except Refused as error:
        # These are the check's answer, not a mistake in asking for it.
        if error.code in ("host_key_unconfirmed", "certificate_unconfirmed"):
            raise CommandError(error.code, error.detail, error.known) from error
        raise
    jobs.finish(api, job, f"Checking {name}", timeout_s)
    checked: Document = api.get(route, name)
    return checked


def has_passed(checked: Document) -> bool:
    """Of a host or a target."""
    report = checked["report"]
    return (
        checked["state"] in ("ready", "needs_attention")
        and report is not None
        and not report["failure"]
        and all(finding["severity"] != "error" for finding in report["findings"])
        and all(each["passed"] for each in report["contract"])
    )


def after_check(api: "Api", route: str, name: str, timeout_s: float | None) -> Document:
    """A host or a target, once the check that started by itself has ended."""

    def is_idle(latest: Document) -> bool:
        return not (latest["checking"] if route == "hosts" else latest["job"] and not latest["job"]["finished_at"])

    return jobs.wait_until(api, (route, name), is_idle, f"Checking {name}", timeout_s)


def login_owner(target: Document) -> tuple[str, str]:
    """The route and the name of what has its login: the target itself, or else its host."""
    return ("targets", target["name"]) if target["ssh"] else ("hosts", target["host"])


def checked_device(api: "Api", target_name: str, name: str, timeout_s: float | None) -> Document:
    """A volume that was just allowed, once its check has ended. It has no facts if nothing could look at it."""
    target = api.get("targets", target_name)
    route, owner = login_owner(target)
    after_check(api, route, owner, timeout_s)
    volumes: dict[str, Document] = {each["name"]: each for each in api.get("targets", target_name)["volumes"]}
    if name not in volumes:
        raise CommandError("no_such_volume", f"The volume {name} was removed while it was being checked.")
    if problem := (volumes[name]["facts"] or {}).get("problem"):
        raise CommandError(
            "volume_unusable",
            f"Benchmarks will not write {volumes[name]['path']}: {problem}. It stays listed as the volume {name}; "
            f"to withdraw it, use `pmemdash target remove-volume {target_name} {name}`.",
        )
    return volumes[name]


def _fetch_key(api: "Api", route: str, name: str, timeout_s: float | None) -> Document:
    """A guest's key is fetched by its check, which fails for as long as that key is not pinned."""
    job = api.post(route, name, *(("host-key", "fetch") if route == "hosts" else ("check",)))
    try:
        jobs.finish(api, job, f"Fetching the key of {name}", timeout_s)
    except CommandError as error:
        if not (error.code.startswith("host_key") and api.get(route, name)["offered_key"]):
            raise
    owner: Document = api.get(route, name)
    return owner


def confirm_fingerprint() -> None:
    confirm("Is that its fingerprint?", instead="Compare the fingerprint, then pass it with --fingerprint.")


def pin_keys(api: "Api", route: str, name: str, fingerprints: list[str], timeout_s: float | None) -> Document:
    """A jump host's key comes first, since the host's own can only be fetched through it."""
    owner: Document = api.get(route, name)
    hops = ["jump", "host"] if owner["ssh"] and owner["ssh"]["jump"] else ["host"]
    if len(fingerprints) > len(hops):
        raise Refused("usage", f"--fingerprint is given {len(fingerprints)} times, more than {name} has keys.")
    # A single fingerprint for two hops is for whichever key is offered first.
    expected = dict(zip(hops, fingerprints, strict=True)) if len(fingerprints) == len(hops) else {}
    spare = [] if expected else list(fingerprints)

    for _ in hops:
        owner = _fetch_key(api, route, name, timeout_s)
        offered = owner["offered_key"]
        if offered is None:
            tell(f"{name} has the key that is pinned.")
            break
        tell_offered_key(owner)
        confirmed = expected.get(offered["hop"]) or (spare.pop() if spare else None)
        if confirmed is None:
            confirm_fingerprint()
        owner = api.post(route, name, "host-key", "confirm", body={"fingerprint": confirmed or offered["fingerprint"]})
        tell(("Pinned.", "green"))
        if offered["hop"] == "host":
            break

    pinned = _pinned(owner)
    wrong = [one for hop, one in expected.items() if pinned[hop] != one] + list({*spare} - {*pinned.values()})
    if wrong:
        raise Refused("fingerprint_mismatch", f"{wrong[0]} is not the key that is pinned and offered for {name}.")
    # Pinning the last key starts a check.
    return after_check(api, route, name, timeout_s)


def _pinned(owner: Document) -> dict[str, str | None]:
    logins = {"jump": owner["ssh"]["jump"], "host": owner["ssh"]}
    return {hop: login and login["host_key"] and login["host_key"]["fingerprint"] for hop, login in logins.items()}
