"""An entry's sentence. A route named VERB_NOUN reads well without being listed."""

from collections.abc import Sequence
from typing import Any

from pmemdash.analysis.naming import count, listing
from pmemdash.audit.changes import Change
from pmemdash.audit.schemas import AuditSubject
from pmemdash.runs.models import Run

_PAST = {"cancel": "cancelled", "reset": "reset", "set": "set", "send": "sent", "withdraw": "withdrew", "put": "put"}
_WORDS = {
    "accept_invitation": "accepted an invitation",
    "acknowledge_run_finding": "acknowledged finding {row.code} of {named}: {row.reason}",
    "acknowledge_study_finding": "acknowledged finding {row.code} of {named}: {row.reason}",
    "add_history_note": "added {subject}",
    "add_storage": "asked for more storage on {named}",
    "apply_plan": "started {subject}",
    "change_password": "changed their password",
    "comment_on_change_point": "commented on {named}",
    "comment_on_figure": "commented on {named}",
    "comment_on_run": "commented on {named}",
    "confirm_certificate": "confirmed the certificate of {named}",
    "confirm_host_key": "confirmed the host key of {named}",
    "confirm_target_key": "confirmed the host key of {named}",
    "create_first_admin": "became the first admin",
    "create_reset_link": "made a password reset link for {named}",
    "create_vm": "asked for a new VM on {named}",
    "decide_change_point": "decided on {named}",
    "delete_history_note": "deleted {subject}",
    "edit_artifact": "changed the hints of {named}",
    "edit_history_note": "edited {subject}",
    "edit_user": "edited {named}",
    "exclude_trial": "excluded {subject}: {row.excluded_reason}",
    "fetch_certificate": "fetched the certificate of {named}",
    "fetch_host_key": "fetched the host key of {named}",
    "include_trial": "included {subject} again",
    "order_study_figures": "reordered the figures of {named}",
    "parse_run_again": "had {named} parsed again",
    "parse_runs_again": "had runs parsed again",
    "remove_leftover": "removed a leftover from {named}",
    "reset_password": "set a new password through a reset link",
    "restore_vm": "restored {named}",
    "save_study_plan": "saved the plan of {named}",
    "set_power": "switched the power of {named}",
    "sign_in": "signed in",
    "sign_in_by_sso": "signed in by single sign-on",
    "sign_out": "signed out",
}


def refine(action: str, changes: Sequence[Change]) -> str:
    """Leaving a trial out of every figure is worth an action of its own."""
    for change in changes:
        if action == "edit_trial" and "excluded_reason" in change.values:
            return "exclude_trial" if change.values["excluded_reason"][1] else "include_trial"
    return action


def _of_runs(action: str, changes: Sequence[Change]) -> str | None:
    runs = [change.row for change in changes if isinstance(change.row, Run)]
    if not runs:
        return None
    what, study = count(len(set(runs)), "run"), runs[0].study.name
    files = count(sum(change.what == "added" and change.row.__tablename__ == "artifact" for change in changes), "file")
    launched = f"launched {what} of {runs[0].workload} in study {study}"
    return {
        "launch_runs": launched,
        "start_quick_study": launched,
        "upload_files": f"uploaded {files} as {what} to study {study}",
        "attach_recording": f"attached a recording to {what} of study {study}",
        "cancel_batch": f"cancelled {what} in study {study}",
    }.get(action)


def _of_a_person(name: str, changes: Sequence[Change]) -> str | None:
    told = []
    for change in changes:
        if "role" in change.values:
            old, new = change.values["role"]
            told.append(f"changed the role of {name} from {old} to {new}")
        if "active" in change.values:
            told.append(f"{'reactivated' if change.values['active'][1] else 'deactivated'} {name}")
    if ended := sum(change.row.__tablename__ == "reservation" for change in changes):
        told.append(f"ended {count(ended, 'reservation')} of {'theirs' if told else name}")
    return listing(told) or None


def _past(verb: str) -> str:
    if verb in _PAST:
        return _PAST[verb]
    return verb[:-1] + "ied" if verb.endswith("ry") else verb.removesuffix("e") + "ed"


def summarise(
    action: str, subject: AuditSubject | None, row: Any, named: AuditSubject | None, changes: Sequence[Change]
) -> str:
    """`named` is what the route's path names. `row` is the subject's, if it was flushed."""
    if of_runs := _of_runs(action, changes):
        return of_runs
    if action == "edit_user" and named and (of_a_person := _of_a_person(named.name, changes)):
        return of_a_person
    words = _WORDS.get(action)
    if words and (row is not None or "{row" not in words):
        name = subject.name if subject else "something"
        return words.format(subject=name, named=named.name if named else name, row=row)
    verb, _, noun = action.partition("_")
    if subject is None:
        return f"{_past(verb)} {noun.replace('_', ' ')}".strip()
    if noun in subject.kind or noun.endswith(subject.kind):
        return f"{_past(verb)} {subject.name}"
    return f"{_past(verb)} {noun.replace('_', ' ')}: {subject.name}"
