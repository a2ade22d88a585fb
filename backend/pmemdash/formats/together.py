"""The results of several VMs as one trial: which belong together, and whether their sum can be trusted."""

from collections.abc import Iterator, Sequence

from pmemdash.formats.alignment import RunFile
from pmemdash.formats.base import Result
from pmemdash.formats.twins import Found
from pmemdash.metrics.records import Finding, Window
from pmemdash.metrics.windows import overlap_s

_STRAY_SHARE = 0.1
_STRAY_S = 1.0  # what starting over several connections may cost


def could_join(parts: Sequence[Found], file: RunFile, result: Result) -> bool:
    return all(other.target not in (None, file.target) and its.case == result.case for other, its in parts)


def mostly_within(window: Window | None, other: Window | None) -> bool:
    if window is None or other is None or {window.clock, other.clock} != {"utc"}:
        return False
    return overlap_s(window, other) > (window.end - window.start) / 2


def shared_window(one: Window | None, other: Window | None) -> Window | None:
    """The first of them, where they share nothing."""
    if one is None or other is None or one.clock != other.clock or overlap_s(one, other) <= 0:
        return one
    return Window(max(one.start, other.start), min(one.end, other.end), one.clock)


def sum_findings(parts: Sequence[Found], run: Sequence[RunFile]) -> Iterator[Finding]:
    expected = {file.target for file in run if file.together and file.target}
    if any(file.together for file, _ in parts) and (absent := expected - {file.target for file, _ in parts}):
        message = (
            f"This case has no result from {', '.join(sorted(absent))}, so its sum lacks some of the VMs that ran "
            "together. Each needs a result with the same settings."
        )
        yield Finding("vm_missing", "error", message)
    if len(parts) < 2:
        return
    windows = [window for file, result in parts if (window := file.on_our_clock(result.window))]
    if len(windows) < len(parts) or {window.clock for window in windows} not in ({"utc"}, {"local"}):
        message = f"The rates of {len(parts)} VMs are added up. Their files have no times to confirm that they overlap."
        yield Finding("vm_overlap_unknown", "info", message)
        return
    shared_s = min(window.end for window in windows) - max(window.start for window in windows)
    longest_s = max(window.end - window.start for window in windows)
    if shared_s <= 0:
        message = (
            f"The {len(parts)} VMs never all ran at once, so the sum of their rates is none that the machine reached. "
            "Start them together, and check their clocks."
        )
        yield Finding("vms_apart", "error", message)
    elif longest_s - shared_s > max(_STRAY_S, _STRAY_SHARE * longest_s):
        message = (
            f"The {len(parts)} VMs all ran at once for only {shared_s:.4g} s of {longest_s:.4g} s. Each had the "
            "machine more to itself in the rest, so the sum of their rates may be too high. Run for longer."
        )
        yield Finding("poor_overlap", "warning", message)
