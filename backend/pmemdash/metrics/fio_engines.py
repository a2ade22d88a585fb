"""What fio's engines do with their options. A launch's check and the rules on its results both ask here."""

from pmemdash.metrics.records import Finding

MAPPING_ENGINES = ("mmap", "libpmem", "dev-dax")
# vsync is synchronous too, but it joins as many requests as iodepth allows into one call.
SYNC_ENGINES = ("sync", "psync", "pvsync", "pvsync2", "splice", "pmemblk", *MAPPING_ENGINES)
CACHED_ENGINES = ("sync", "psync", "vsync", "pvsync", "pvsync2", "libaio", "io_uring", "posixaio", "windowsaio", "mmap")
_FIRST_TO_DRAIN_ON_SYNC = (3, 23)


def idle_depth(engine: str, depth: int, *, buffered: bool) -> Finding | None:
    if depth > 1 and engine in SYNC_ENGINES:
        message = f"{engine} has one request in flight whatever iodepth says, so this measures depth 1, not {depth}."
        return Finding("sync_engine_depth", "warning", message)
    if depth > 1 and engine == "libaio" and buffered:
        message = (
            f"With direct=0, libaio finishes each request as it submits it, so this measures depth 1, not {depth}."
        )
        return Finding("sync_engine_depth", "warning", message, advice="Set direct=1, or use io_uring.")
    return None


def draining_option(version: tuple[int, ...]) -> str:
    """The option that makes libpmem wait until each write is durable."""
    return "sync" if version >= _FIRST_TO_DRAIN_ON_SYNC else "direct"
