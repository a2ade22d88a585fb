version: 1
title: Sweep threads and queue depth, then measure at the knee
description: >-
  The method of a home-lab study of an emulated NVDIMM. It finds the lightest load that brings each storage of one
  target near its peak, and runs four patterns at that load. Every run first fills its files with random data.

slots:
  target:
    description: Any target. One volume of each of its storages is measured.

trials: 3
scales:
  quick:
    description: Small files and runs of one second. It shows the method, and says little about the storage.
    trials: 1

experiments:
  - name: sweep
    title: 4 KB random reads under rising load
    workload: fio
    target: target
    trials: 1
    params: {rw: randread, bs: 4k, size: 1g, ramp_time: 10, runtime: 30}
    matrix:
      storage: all  # or a list, such as [nvme, pmem]
      numjobs: [1, 2, 4, 8]
      iodepth: [1, 2, 4, 8, 16, 32, 64, 128]
    scales:
      quick:
        params: {size: 16m, ramp_time: 0, runtime: 1}
        matrix: {numjobs: [1, 2], iodepth: [1, 16]}

  - name: patterns
    title: Four patterns at the knee
    workload: fio
    target: target
    knee: {of: sweep}  # each storage has a knee of its own; the study's was 8 threads at depth 16
    params: {size: 1g, ramp_time: 60, runtime: 180}
    matrix:
      storage: all
      rw: [randread, randwrite, read, write]
    overrides:
      - {when: {rw: [randread, randwrite]}, params: {bs: 4k}}
      - {when: {rw: [read, write]}, params: {bs: 64k}}
    scales:
      quick:
        params: {size: 16m, ramp_time: 0, runtime: 1}

figures:
  - title: IOPS and latency under rising load
    chart: sweep
    metric: iops
    second_metric: latency_mean
    x: iodepth
    y: threads
    where: {experiment: sweep}
    ignore: [engine]  # a volume in memory has no queue at depth 1
  - title: IOPS at the knee
    chart: values
    metric: iops
    by: storage
    where: {experiment: patterns}
    published: [emulated-nvdimm/iops]
  - title: Bandwidth at the knee
    chart: values
    metric: bandwidth
    by: storage
    where: {experiment: patterns}
    published: [emulated-nvdimm/bandwidth]
  - title: Latency at the knee
    chart: values
    metric: latency_mean
    by: storage
    where: {experiment: patterns}
    published: [emulated-nvdimm/latency]

claims:
  - text: PMEM does more than twice the SSD's random 4 KB IOPS
    metric: iops
    by: storage
    baseline: nvme
    side: pmem
    where: {experiment: patterns, bs: 4k}
    ratio_above: 2
