version: 1
title: MySQL on Optane (2019)
description: >-
  sysbench's OLTP tests on a private MySQL or MariaDB that pmemdash starts on each storage. The study ran MySQL 8.0.15
  in a VM with 12 vCPUs and 32 GB.

slots:
  vm:
    description: A target with volumes of the storages nvme and pmem.

trials: 3
scales:
  quick:
    description: One small table, for two seconds each.
    trials: 2

experiments:
  - name: oltp
    workload: sysbench
    target: vm
    # The durations are not published. The tables take about 165 GB of each volume.
    params: {tables: 6, rows: 110_000_000, threads: 12, buffer_pool: 24g, ramp_time: 5m, runtime: 10m}
    matrix:
      storage: [nvme, pmem]
      mix: [read-only, read-write, write-only]
    scales:
      quick:
        params: {tables: 1, rows: 2000, threads: 2, buffer_pool: 32m, ramp_time: 0, runtime: 2}

figures:
  - title: Throughput
    chart: values
    normalised: true
    metric: throughput
    by: storage
    baseline: nvme
    published: [optane-2019/mysql]
  - title: p95 latency
    chart: values
    normalised: true
    metric: latency_p95
    by: storage
    baseline: nvme

claims:
  - text: At best, PMEM has more than 1.5× the SSD's throughput (published as up to 1.6×)
    metric: throughput
    by: storage
    baseline: nvme
    cases: some
    ratio_above: 1.5
  - text: At best, its p95 latency is more than 4× lower (published as up to 4.6×)
    metric: latency_p95
    by: storage
    baseline: nvme
    cases: some
    ratio_below: 0.25
