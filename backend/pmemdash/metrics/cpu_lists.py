"""Lists of CPUs or NUMA nodes, as the kernel and fio write them."""


def expand_cpu_list(text: str) -> set[int]:
    """`0-2,8` is {0, 1, 2, 8}."""
    numbers: set[int] = set()
    for span in filter(None, text.split(",")):
        first, _, last = span.partition("-")
        numbers.update(range(int(first), int(last or first) + 1))
    return numbers
