"""What each of pmemdash's processes does before it imports the rest."""

import gc


def collect_garbage_less_often() -> None:
    """Imports make very many objects that all live on. At Python's own threshold, looking them over slows a start."""
    gc.set_threshold(100_000)
