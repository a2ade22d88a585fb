"""Why and advice for the findings about I/O and its tools."""

EXPLANATIONS = {
    "page_cache": (
        "What the page cache serves, reads ahead or writes later has the speed of memory, not of the storage.",
        "Set direct=1, with libaio, io_uring or psync. If the cache is wanted, use over twice as much data as memory.",
    ),
    "sync_engine_depth": (
        "The figures are filed under a queue depth that the storage never saw.",
        "Use more threads at iodepth=1, or libaio or io_uring with direct=1.",
    ),
    "depth_mismatch": (
        "IOPS times mean latency is the number of requests in flight, so this is not the load that the labels name.",
        "Check the labels threads and iodepth. Then look for what holds fio back: a small file, or a busy CPU.",
    ),
    "not_durable": (
        "A store is durable only once it has been drained. Without that wait, writes look quicker than they are.",
        "Set sync=1 and direct=1, which drain each write in every version of fio.",
    ),
    "dax_missing": (
        "Without DAX a mapping is of the page cache, so loads and stores reach DRAM, not persistent memory.",
        "Put the namespace in fsdax mode and mount it with -o dax. On Windows, format the volume as a DAX volume.",
    ),
    "collector_blind": (
        "Its IOPS, bandwidth and latency leave out I/O that took place, so a busy device can look idle.",
        "Use the benchmark's own figures. For a pmem device without DAX, write 1 to /sys/block/NAME/queue/iostats.",
    ),
    "below_resolution": (
        "Rounding is as large as the value, so a ratio of such latencies says little.",
        "Take latency from a finer tool. fio 3 records nanoseconds.",
    ),
    "other_io": (
        "The benchmark shared the device, so it got less of it, and the collector's figures are not the benchmark's.",
        "Find the other load with pidstat -d, stop it and run again, or give the benchmark a device of its own.",
    ),
    "completion_latency": (
        "fio's usual percentiles start once a request is submitted. On PMEM, submitting it is what copies the data.",
        "Use the mean or total_latency_p99 and its like, which fio records with lat_percentiles=1.",
    ),
    "interrupted": (
        "A run that is cut short may hold little but its warm-up, and is not the case that its labels name.",
        "Run it again in full. If it was meant to end early, give its file the hint ended_on_purpose.",
    ),
    "io_errors": (
        "Requests that fail do not take the time of those that work, so the trial is in no comparison.",
        "Read the tool's messages in the raw file, remove the cause and run it again.",
    ),
    "no_io": (
        "With nothing measured, the trial is in no comparison.",
        "Read fio's messages in the raw file, and check the job's size and file name.",
    ),
    "uneven_jobs": (
        "A job that runs on alone has the device to itself, so the sum is a rate that was never reached.",
        "Give the jobs one runtime, with time_based.",
    ),
    "labels_uncertain": (
        "Labels decide which trials are compared, so a wrong one pairs different cases.",
        "Hold the labels against the job file, and correct them on the run's page.",
    ),
    "job_order_unknown": (
        "The rates of jobs add up only if they ran at the same time.",
        "Upload fio's JSON report, of a job file that has stonewall=1 or new_group=1 between its stages.",
    ),
}
