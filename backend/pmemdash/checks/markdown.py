"""A check as GitHub's Markdown, for a step summary or a comment."""

import re
from collections.abc import Iterable, Sequence

from pmemdash.checks.schemas import CheckResult
from pmemdash.metrics.records import Finding

# What could start markup, a link, an emoji or a formula within a line. No line starts with a user's text.
_MARKUP = re.compile(r"[\\`*\[\]<>|&~$@#]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.", re.IGNORECASE)
# With these, the report stays under the 1 MiB that GitHub takes for a step.
_MOST_ROWS, _LONGEST_TEXT = 100, 500


def as_markdown(result: CheckResult) -> str:
    lines = [f"## pmemdash check: {result.verdict}", "", _text(result.sentence), "", f"Batch `{result.batch}`"]
    lines += _table("Problems", ("Code", "Problem"), [(one.code, one.message) for one in result.problems])
    lines += _table(
        "Cases" if result.against else "Claims",
        ("Verdict", "Metric", "Case" if result.against else "Claim", "Result"),
        [(case.verdict, case.metric, case.name, case.sentence) for case in result.cases],
    )
    lines += _table("In the baseline, and not in the batch", ("Case",), [(name,) for name in result.not_in_batch])
    lines += _table(
        "Environment",
        ("What differs", "Batch", "Baseline"),
        [(one.title, one.value, one.other_value) for one in result.environment],
    )
    lines += _table(
        "Findings",
        ("Severity", "Code", "Evidence", "What to do"),
        [(one.severity, one.code, one.message, _next_step(one)) for one in result.findings],
    )
    return "\n".join(lines) + "\n"


def _next_step(finding: Finding) -> str | None:
    seen = finding.acknowledged
    return f"Acknowledged by {seen.by}: {seen.reason}" if seen else finding.advice


def _text(words: str) -> str:
    line = " ".join("".join(char if char.isprintable() else " " for char in words).split())
    return _MARKUP.sub(r"\\\g<0>", line if len(line) <= _LONGEST_TEXT else f"{line[:_LONGEST_TEXT]}…")


def _row(cells: Iterable[str | None]) -> str:
    return f"| {' | '.join(_text(cell or '') for cell in cells)} |"


def _table(title: str, headers: Sequence[str], rows: Sequence[Sequence[str | None]]) -> list[str]:
    if not rows:
        return []
    lines = ["", f"### {title}", "", _row(headers), "|---" * len(headers) + "|", *map(_row, rows[:_MOST_ROWS])]
    return lines + (["", f"The JSON has {len(rows) - _MOST_ROWS:,} more."] if rows[_MOST_ROWS:] else [])
