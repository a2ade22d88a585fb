"""Lists of CPUs or NUMA nodes, as the kernel and fio write them."""

from collections.abc import Iterable
from itertools import groupby


def expand_cpu_list(text: str) -> set[int]:
    """`0-2,8` is {0, 1, 2, 8}."""
    numbers: set[int] = set()
    for span in filter(None, text.split(",")):
        first, _, last = span.partition("-")
        numbers.update(range(int(first), int(last or first) + 1))
    return numbers


def spell_cpu_list(numbers: Iterable[int]) -> str:
    """{0, 1, 2, 8} is `0-2,8`."""
    runs = ([n for _, n in run] for _, run in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]))
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
