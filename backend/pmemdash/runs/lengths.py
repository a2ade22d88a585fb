"""How long a run is expected to hold its machines. It decides whether the run fits in before a reservation."""

from typing import TypedDict

from pmemdash.runs.migration_schemas import LaunchMigrationOut

OVERHEAD_S = 5  # checking the target, collecting, cleaning up and parsing
_MOVE_S = 120  # one migration, with its recovery


class Length(TypedDict):
    run_s: float | None  # None for a command that does not say
    prepare_s: float
    needs_s: float  # the two together; for a command that does not say, its time limit
    data_set: str | None


def running_s(expected_s: float, moves: LaunchMigrationOut | None) -> float:
    if moves:
        each_s = moves.after_s + min(_MOVE_S, moves.deadline_s + moves.recovery_limit_s)
        expected_s = max(expected_s, moves.count * each_s)
    return expected_s + OVERHEAD_S
