"""fio's job options as case labels, in one spelling and with fio's defaults."""

import re
from collections.abc import Mapping, Sequence

from pmemdash.metrics.fio_values import ALIASES, whole_number
from pmemdash.metrics.labels import Labels, spell_size

Options = dict[str, str]

_MIXED_PATTERNS = ("rw", "randrw")
# Options that change the result, each with the value at which it changes nothing. Only other values become labels.
_RARE = {
    **dict.fromkeys(("fsync", "fdatasync", "write_barrier", "thinktime", "latency_target", "flow"), "0"),
    **dict.fromkeys(("rate", "rate_min", "rate_iops", "rate_iops_min", "ba"), "0"),
    **dict.fromkeys(("hipri", "fixedbufs", "registerfiles", "sqthread_poll", "nonvectored", "nowait"), "0"),
    **dict.fromkeys(("atomic", "uncached", "zero_buffers", "buffer_compress_percentage", "dedupe_percentage"), "0"),
    **dict.fromkeys(("bssplit", "bsrange", "sync_file_range", "verify", "read_iolog"), ""),
    **dict.fromkeys(("cpus_allowed", "cpumask", "numa_cpu_nodes", "numa_mem_policy"), ""),
    "rate_process": "linear",
    "random_distribution": "random",
    "percentage_random": "100",
    "cpus_allowed_policy": "shared",
    "iodepth_batch": "1",
    "iodepth_batch_complete_min": "1",
    "io_submit_mode": "inline",
    "nrfiles": "1",
    "mem": "malloc",
    "zonemode": "none",
}
_SIZED = ("rate", "rate_min", "ba", "bsrange")
# Options that are case labels already, or that only name a job, order it or shape its report.
_ACCOUNTED_FOR = re.compile(
    r"rw|rwmixread|bs|size|iodepth|ioengine|direct|sync|numjobs|kb_base|runtime|ramp_time|time_based"
    r"|name|description|hostname|port|stonewall|new_group|wait_for|startdelay|group_reporting|randseed"
    r"|write_\w+_log|log_\w+|per_job_logs|\w*percentile\w*"
)
_OPTION_NAME = re.compile(r"[a-z][a-z0-9_]{0,40}")
_EARLY_ENDS = ("steadystate", "exitall", "number_ios", "io_size", "fill_device")


def merge(*sections: Mapping[str, object]) -> Options:
    """The options in force after these sections, under their main names. A bare flag is `1`."""
    options: Options = {}
    for section in sections:
        for key, given in section.items():
            value = ("" if given is None else str(int(given) if isinstance(given, bool) else given)).strip() or "1"
            if key == "rwmixwrite" and (share := whole_number(value)) is not None:
                key, value = "rwmixread", str(100 - share)
            elif key == "buffered":
                key, value = "direct", "1" if value == "0" else "0"
            options[ALIASES.get(key, key)] = value
    return options


def is_on(options: Options, name: str) -> bool:
    return options.get(name, "0") != "0"


def job_case(options: Options) -> Labels:
    """The case labels of one job, but for `threads`, which depends on what ran beside it."""
    pattern = options.get("rw", "read").lower().replace("readwrite", "rw")
    case = {"rw": pattern}
    if pattern.partition(":")[0] in _MIXED_PATTERNS:
        case["rwmixread"] = _count(options.get("rwmixread", "50"))
    if "bssplit" not in options and "bsrange" not in options:
        case["bs"] = _sizes(options.get("bs", "4096"), options)
    if "size" in options:
        case["size"] = _sizes(options["size"], options)
    sync = options.get("sync", "0").lower()
    case |= {
        "iodepth": _count(options.get("iodepth", "1")),
        "engine": options.get("ioengine", "psync").lower(),
        "direct": str(int(is_on(options, "direct"))),
        "sync": {"none": "0", "sync": "1"}.get(sync, sync),
    }
    for name, neutral in _RARE.items():
        if (value := options.get(name, neutral)) != neutral:
            case[name] = _sizes(value, options) if name in _SIZED else value.lower() if name == "bssplit" else value
    return case


def printed_case(options: Options) -> Labels:
    """The case labels of a job whose output shows only some options. The rest may not be at their defaults."""
    shown = {"engine" if name == "ioengine" else name for name in options}
    return {key: value for key, value in job_case(options).items() if key in shown}


def joint_case(cases: Sequence[Labels]) -> Labels:
    """The case of jobs that ran together. Where they differ, a label lists each kind of job: `rw=randread+write`."""
    kinds = [dict(kind) for kind in sorted({tuple(case.items()) for case in cases})]
    joint = {}
    for key in dict.fromkeys(key for kind in kinds for key in kind):
        values = [kind.get(key, "-") for kind in kinds]
        joint[key] = values[0] if len(set(values)) == 1 else "+".join(values)
    return joint


def others(options: Options) -> Options:
    """The options, such as `filename`, that become labels only where they alone tell two results apart."""
    return {
        name: value
        for name, value in options.items()
        if _OPTION_NAME.fullmatch(name) and name not in _RARE and not _ACCOUNTED_FOR.fullmatch(name)
    }


def may_end_early(options: Options) -> bool:
    return any(is_on(options, name) for name in _EARLY_ENDS)


def _count(text: str) -> str:
    count = whole_number(text)
    return text if count is None else str(count)


def _sizes(text: str, options: Options) -> str:
    """Respell each size in a list or range. The same size for every direction is written once."""
    kb_base = 1000 if options.get("kb_base") == "1000" else 1024
    parts = []
    for part in re.split(r"([,:-])", text):
        size = whole_number(part.strip(), kb_base)
        parts.append(part if size is None else spell_size(size))
    directions = "".join(parts).split(",")
    return directions[0] if len(set(directions)) == 1 else ",".join(directions)
