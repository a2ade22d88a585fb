"""Decides whether a team's side is the case of a published value."""

import re

from pmemdash.analysis.naming import in_order
from pmemdash.formats.tables.suggestions import suggest
from pmemdash.metrics.labels import Labels
from pmemdash.published.files import Matching

# Runs may lack these, as a lone iostat file does. With another value they are another experiment.
APPLICATION = ("workload", "dbms")
_IF_PRESENT = (*APPLICATION, "vm_count")


def same(one: str | None, other: str) -> bool:
    """`Bandwidth Optimized` is `bandwidth-optimized`."""
    return one is not None and re.sub(r"[ _]", "-", one.casefold()) == other


def meaning(own: Labels) -> tuple[Labels, list[str]]:
    """A side's labels, with a table's own words read as the import would suggest, and a line for each such reading."""
    labels, readings = dict(own), []
    for label in ("storage", "pattern") if own.get("source") == "table" else ():
        suggested = suggest(label, own[label]) if label in own else {}
        if meant := {key: value for key, value in suggested.items() if key == label or key not in own}:
            labels |= meant
            readings.append(f"“{own[label]}” read as {spell(meant)}")
    return labels, readings


def required(published: Labels, matching: Matching) -> Labels:
    return {label: value for label, value in published.items() if label not in matching.context}


def fits(own: Labels, published: Labels, matching: Matching) -> bool:
    labels, _ = meaning(own)
    present = {label: published[label] for label in _IF_PRESENT if label in published and label in labels}
    wanted = required(published, matching) | present
    return all(same(labels.get(label), value) for label, value in wanted.items()) and not any(
        same(labels.get(label), value) for label, value in matching.unless.items()
    )


def differences(own: Labels, matching: Matching) -> list[str]:
    labels, found = meaning(own)
    for label in in_order(matching.context):
        if not same(labels.get(label), published := matching.context[label]):
            yours = f"{label}={labels[label]}" if label in labels else f"no {label} label"
            found.append(f"{yours} (published: {published})")
    return found


def spell(labels: Labels) -> str:
    return ", ".join(f"{label}={labels[label]}" for label in in_order(labels))
