"""Why each finding on the measured span, the CPUs and the memory matters, and what to do."""

_WHOLE_FILE = "Warm-up and idle time are in the means, so rates come out too low."

EXPLANATIONS = {
    "not_steady": (
        "The mean depends on when the run stopped, so a longer or shorter one would give another figure.",
        "Warm up or precondition for longer, and check for other work on the machine. If the run's chart shows a "
        "steady part, set the window to it; that moves the means of logs and collectors, not the tool's own report.",
    ),
    "too_short": (
        "Caches, write buffers and turbo clocks flatter the first seconds, and one hiccup moves the mean.",
        "That is enough to try things out. For a figure to quote, measure for a minute or more after a warm-up.",
    ),
    "no_window": (
        "Any warm-up and idle time in the recording is in the means, and makes rates come out too low.",
        "Set the window to the span that was measured, or upload the benchmark's own report in the same run.",
    ),
    "clock_not_aligned": (
        _WHOLE_FILE,
        "Give the hint that the message names. Next time, record with times and a zone: S_TIME_FORMAT=ISO iostat -t.",
    ),
    "no_overlap": (
        "Its means describe some other time than the benchmark's.",
        "Remove the file if it is another run's. If its clock is in another zone, give the hint zone.",
    ),
    "window_empty": (
        "The trial has no figures from this file.",
        "Measure for several of the collector's intervals, and check that the window lies within the recording.",
    ),
    "window_partly_covered": (
        "The collector's means and the benchmark's are of different spans.",
        "Start the collector before the benchmark and stop it afterwards.",
    ),
    "window_shared": (
        "Each result has the same CPU and device figures, whatever it used itself.",
        "Run each case as a command of its own.",
    ),
    "zone_borrowed": (
        "With the wrong zone, the means would be of another hour.",
        "Nothing, if both files come from one machine. Otherwise give the hint zone.",
    ),
    "since_boot": (
        "A mean since boot says nothing about a benchmark.",
        "Record with an interval while the benchmark runs.",
    ),
    "cpu_steal": (
        "The VM waited for CPUs that the host gave to others, which reads as overhead of virtualization or storage.",
        "Stop or move the host's other VMs, reserve CPU for this one, and keep vCPUs within the physical cores.",
    ),
    "swapping": (
        "Memory accesses waited for a disk, so the result reflects the swap device.",
        "Add memory, shrink the caches or the heap, or reserve the VM's memory, and run again.",
    ),
    "client_saturated": (
        "The result may be the most that the load generator could ask for, and faster storage would not show.",
        "Run the load from a separate client with CPUs to spare, and give it more threads if one core is full.",
    ),
    "far_memory": (
        "Every access crosses the link between sockets, which adds latency and cuts bandwidth, most of all for PMEM.",
        "Pin the workload, or the VM, to the node that holds the memory. For fio, set numa_node.",
    ),
    "emulated_cpu": (
        "Software emulation is many times slower than a real VM, and not evenly so.",
        "Use it to try the set-up. Measure on a host with hardware virtualization.",
    ),
    "emulated_pmem": (
        "DRAM or a file stands in for the device, so the figure shows none of a real device's limits.",
        "Use it to try the set-up or to compare software paths. Do not quote it as the speed of PMEM.",
    ),
    "stale_profile": (
        "The trial's latencies come from the profile, so they would be those of another test.",
        "Upload the run again with its own hdbxtprofile.log, or with none.",
    ),
    "native_is_virtual": (
        "As a native baseline it already pays for virtualization, so overhead against it comes out too small.",
        "Take baselines on bare metal, or give these runs another platform label.",
    ),
}
