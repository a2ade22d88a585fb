"""What the headings of iostat's device tables mean, in every layout. They are in small letters, without `%`."""

from pmemdash.formats.report_tables import Column

_UNITS = {"sec": 512.0, "blk": 512.0, "kb": 1024.0, "mb": 1024.0**2}
_DIRECTIONS = (("read", "r", "read"), ("write", "w", "wrtn"), ("trim", "d", "dscd"))
MERGES = "merges"  # read only to tell what the first report covers


def _columns() -> dict[str, Column]:
    columns = {
        "tps": Column("iops"),
        "await": Column("latency_mean", scale=1e-3),
        "avgrq-sz": Column("request_size", scale=512.0),
        "areq-sz": Column("request_size", scale=1024.0),
        "avgqu-sz": Column("queue_length"),
        "aqu-sz": Column("queue_length"),
        "util": Column("device_busy"),
        "wrqm/s": Column(MERGES),
    }
    columns |= {f"{unit}/s": Column("bandwidth", scale=scale) for unit, scale in _UNITS.items()}
    for direction, letter, word in _DIRECTIONS:
        columns[f"{letter}/s"] = Column("iops", direction)
        columns[f"{letter}_await"] = Column("latency_mean", direction, 1e-3)
        columns[f"{letter}areq-sz"] = Column("request_size", direction, 1024.0)
        for unit, scale in _UNITS.items():
            columns[f"{letter}{unit}/s"] = columns[f"{unit}_{word}/s"] = Column("bandwidth", direction, scale)
    return columns


DEVICE_COLUMNS = _columns()
