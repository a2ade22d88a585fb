"""The order of a plan's runs: blocks, then experiments, then rounds in which every case runs once."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from pydantic import BaseModel

from pmemdash.planning.cases import Case
from pmemdash.planning.document import Plan


class Entry(BaseModel):
    kind: Literal["block", "run"]
    title: str
    case: int | None = None  # by index
    trial: int | None = None  # from 1
    steps: list[str] = []  # what a person has to do before the block
    targets: list[str] = []  # those that the block uses


def order(plan: Plan, cases: Sequence[Case], seed: int) -> list[Entry]:
    entries: list[Entry] = []
    set_up: dict[str, str] = {}
    booted: dict[str, str] = {}
    for indexes in _blocks(plan, cases):
        block, boots = cases[indexes[0]].block, cases[indexes[0]].boots
        # Which host is up at the start is for the block's check to find out.
        steps = [f"Boot {machine} into {host}." for machine, host in boots.items() if booted.get(machine, host) != host]
        steps += [
            one.step.replace("{value}", block[one.by])
            for one in plan.blocks
            if one.by in block and set_up.get(one.by) != block[one.by]
        ]
        set_up, booted = set_up | block, booted | boots
        title = ", ".join([*boots.values(), *(f"{key}={value}" for key, value in block.items())]) or plan.title
        targets = list(dict.fromkeys(name for index in indexes for name in cases[index].targets))
        entries.append(Entry(kind="block", title=title, steps=steps, targets=targets))
        for experiment in plan.experiments:
            own = [index for index in indexes if cases[index].experiment == experiment.name]
            for trial in range(1, max((cases[index].trials for index in own), default=0) + 1):
                entries += [
                    Entry(kind="run", title=cases[index].title, case=index, trial=trial)
                    for index in another_round(own, seed, trial)
                ]
    return entries


def another_round(indexes: Iterable[int], seed: int, trial: int) -> list[int]:
    # By a hash, since `random` does not promise the same shuffle in every version of Python.
    return sorted(indexes, key=lambda index: hashlib.sha256(f"{seed} {trial} {index}".encode()).digest())


def _blocks(plan: Plan, cases: Sequence[Case]) -> list[list[int]]:
    """Values come in the order in which the plan names them, after the cases that need none."""
    ranks: dict[tuple[str, str], int] = {}

    def rank(values: Mapping[str, str], key: str) -> int:
        return ranks.setdefault((key, values[key]), len(ranks)) if key in values else -1

    machines = sorted({machine for case in cases for machine in case.boots})
    blocks: dict[tuple[int, ...], list[int]] = {}
    for index, case in enumerate(cases):
        place = [rank(case.boots, machine) for machine in machines] + [rank(case.block, one.by) for one in plan.blocks]
        blocks.setdefault(tuple(place), []).append(index)
    return [blocks[place] for place in sorted(blocks)]
