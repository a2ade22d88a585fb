"""The options that a user's own job file may have, each with the values that it may take.

Whatever is not listed is refused: fio has options that run commands, load code and name paths, and gains new ones.
"""

_NUMBER = r"\d{1,12}"
_SIZE = r"(?:0x[0-9a-f]{1,15}|\d{1,18}(?:[kmgtp](?:ib|i|b)?|b)?)"
_SHARE = r"\d{1,3}%"
_TIME = r"\d{1,9}(?:us|usec|ms|msec|s|sec|m|h|d)?"
_DECIMAL = r"\d{1,9}(?:\.\d{1,9})?"
_CPUS = r"\d{1,4}(?:-\d{1,4})?(?:,\d{1,4}(?:-\d{1,4})?)*"
NAME = r"[a-z0-9_][a-z0-9_.+=,-]{0,62}"
ENGINES = (
    *("sync", "psync", "vsync", "pvsync", "pvsync2", "posixaio"),
    *("libaio", "io_uring", "windowsaio", "mmap", "libpmem", "dev-dax"),
)


def _by_direction(value: str) -> str:
    return f"(?:{value})?(?:,(?:{value})?){{0,2}}"


_FLAGS = (
    "direct buffered time_based group_reporting stonewall new_group thread exitall exitall_on_error invalidate "
    "norandommap softrandommap randrepeat allrandrepeat refill_buffers zero_buffers scramble_buffers overwrite "
    "end_fsync fsync_on_close create_serialize create_fsync pre_read do_verify verify_fatal verify_state_save "
    "gtod_reduce disable_lat disable_clat disable_slat disable_bw lat_percentiles clat_percentiles slat_percentiles "
    "hipri fixedbufs registerfiles sqthread_poll nonvectored nowait userspace_reap bs_unaligned serialize_overlap "
    "latency_run fadvise_hint disk_util"
)
_NUMBERS = (
    "iodepth iodepth_batch iodepth_batch_complete_min iodepth_batch_complete_max iodepth_low loops fsync fdatasync "
    "rwmixread rwmixwrite randseed thinktime_blocks buffer_compress_percentage dedupe_percentage verify_backlog "
    "sqthread_poll_cpu flow flow_id"
)
_TIMES = "runtime ramp_time startdelay thinktime latency_target latency_window steadystate_duration ss_dur ss_ramp"

ALLOWED: dict[str, str] = {
    **dict.fromkeys(_FLAGS.split(), "[01]"),
    **dict.fromkeys(_NUMBERS.split(), _NUMBER),
    **dict.fromkeys((*_TIMES.split(), "steadystate_ramp_time"), _TIME),
    **dict.fromkeys(("size", "offset", "offset_increment", "io_size"), f"{_SIZE}|{_SHARE}"),
    **dict.fromkeys(("filesize", "number_ios", "buffer_compress_chunk", "offset_align", "iomem_align"), _SIZE),
    **dict.fromkeys(("bs", "ba", "rate", "rate_min", "rate_iops", "rate_iops_min"), _by_direction(_SIZE)),
    **dict.fromkeys(("cpus_allowed", "numa_cpu_nodes"), _CPUS),
    **dict.fromkeys(("name", "wait_for", "filename"), NAME),
    "numjobs": r"[1-9]\d{0,2}",
    "nrfiles": r"[1-9]\d{0,3}",
    "ioengine": "|".join(ENGINES),
    "rw": rf"(?:(?:rand)?(?:read|write|rw|trim)|readwrite|trimwrite)(?::{_SIZE})?",
    "bsrange": _by_direction(f"{_SIZE}[-:]{_SIZE}"),
    "bssplit": _by_direction(rf"{_SIZE}/\d{{0,3}}(?::{_SIZE}/\d{{0,3}})*"),
    "sync": "0|1|none|sync|dsync",
    "kb_base": "1000|1024",
    "description": r"[\w .,:/+%=-]{1,200}",
    "percentage_random": _by_direction(r"\d{1,3}"),
    "random_distribution": rf"random|(?:zipf|pareto|normal):{_DECIMAL}|zoned(?::\d{{1,3}}/\d{{1,3}})+",
    "random_generator": "tausworthe|tausworthe64|lfsr",
    "rate_process": "linear|poisson",
    "rw_sequencer": "sequential|identical",
    "file_service_type": r"(?:random|roundrobin|sequential)(?::\d{1,9})?",
    "fallocate": "0|1|none|native|posix|keep|truncate",
    "io_submit_mode": "inline|offload",
    "cpus_allowed_policy": "shared|split",
    "numa_mem_policy": rf"default|local|(?:prefer|bind|interleave):{_CPUS}",
    "mem": "malloc|mmap",  # the other kinds can take a path
    "clocksource": "gettimeofday|clock_gettime|cpu",
    "verify": "md5|crc64|crc32c|crc32c-intel|crc32|crc16|crc7|xxhash|sha512|sha256|sha1|pattern",
    **dict.fromkeys(("buffer_pattern", "verify_pattern"), r"0x[0-9a-f]{1,64}|\d{1,9}"),  # in quotes, it names a file
    "percentile_list": rf"{_DECIMAL}(?::{_DECIMAL}){{0,19}}",
    "latency_percentile": _DECIMAL,
    "steadystate": rf"(?:iops|bw)(?:_slope)?:(?:{_DECIMAL}%|{_SIZE})",
}

_REASONS = {
    "exec_prerun exec_postrun program arguments": "it runs a command",
    "profile": "it loads another job",
    "directory filename_format opendir": "pmemdash puts the files on the volume that you pick",
    "read_iolog write_iolog merge_blktrace_file replay_redirect dp_scheme": "it names another path",
    "write_bw_log write_iops_log write_lat_log write_hist_log log_avg_msec log_unix_epoch per_job_logs": (
        "pmemdash sets the logs itself"
    ),
    "ioscheduler cgroup cgroup_weight cgroup_nodelete uid gid nice prio prioclass": "it changes more than the job",
    "allow_mounted_write fill_device fill_fs file_append": "it could write more than was checked",
}
WHY_NOT = {option: reason for options, reason in _REASONS.items() for option in options.split()}
