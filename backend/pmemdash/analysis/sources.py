"""Which tool's figures to use."""

from collections import Counter
from collections.abc import Iterable, Mapping

from pmemdash.metrics.labels import OF_A_SYSTEM

# A load client's collectors say nothing about the server, so they are used only when asked for by name.
OF_THE_CLIENT = tuple(f"client-{source}" for source in OF_A_SYSTEM)
COLLECTORS = (*OF_A_SYSTEM, "esxtop", "pcm", "vsphere", *(f"host-{source}" for source in OF_A_SYSTEM), *OF_THE_CLIENT)


def rank_sources(trial_counts: Mapping[str, int], *, collector_first: bool = False) -> list[str]:
    """The sources, best first: the workload's own tools, the most used ahead, and then the collectors."""
    own = sorted(trial_counts.keys() - COLLECTORS, key=lambda source: (-trial_counts[source], source))
    collectors = [source for source in COLLECTORS if source in trial_counts]
    return collectors + own if collector_first else own + collectors


def choose_sources(offers: Iterable[tuple[str, str]], baseline: str, *, collector_first: bool) -> dict[str, str]:
    """The source of each side, from the (side, source) pairs of all trials.

    All sides get the same one: the best of those that the baseline shares with the most other sides. Only when it
    shares none does each side get its own best.
    """
    counts = Counter(offers)
    trial_counts: Counter[str] = Counter()
    for (_, source), count in counts.items():
        trial_counts[source] += count
    ranked = rank_sources(trial_counts, collector_first=collector_first)
    sides = {side for side, _ in counts}
    reach = {source: sum((side, source) in counts for side in sides) for source in ranked}
    if shared := [source for source in ranked if (baseline, source) in counts and reach[source] > 1]:
        return dict.fromkeys(sides, max(shared, key=reach.__getitem__))
    return {side: next(source for source in ranked if (side, source) in counts) for side in sides}
