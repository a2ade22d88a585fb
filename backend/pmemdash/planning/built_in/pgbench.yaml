version: 1
title: PostgreSQL with its log, then everything, on PMEM
description: >-
  No study ran this. It checks their advice to move a database's log first, with pgbench on a private PostgreSQL.

slots:
  vm:
    description: A target with volumes of the storages nvme and pmem.
  client:
    description: Where pgbench runs. Else it runs beside PostgreSQL.
    optional: true

until: {metric: throughput, within_percent: 3, max_trials: 10}
scales:
  quick:
    description: The smallest data set, for two seconds each.
    trials: 1

experiments:
  - name: tpcb
    workload: pgbench
    target: vm
    client: client
    params: {scale_factor: 1000, clients: 16, buffer_pool: 4g, ramp_time: 2m, runtime: 5m}  # about 16 GB
    matrix:
      config: [all-on-ssd, log-on-pmem, all-on-pmem]
    overrides:
      - {when: {config: all-on-ssd}, volumes: {data: nvme, log: nvme}}
      - {when: {config: log-on-pmem}, volumes: {data: nvme, log: pmem}}
      - {when: {config: all-on-pmem}, volumes: {data: pmem, log: pmem}}
    scales:
      quick:
        params: {scale_factor: 1, clients: 1, buffer_pool: 32m, ramp_time: 0, runtime: 2}

figures:
  - title: Throughput and CPU use
    chart: two_metrics
    metric: throughput
    second_metric: cpu_busy
    by: config
    baseline: all-on-ssd
  - title: Latency
    chart: values
    metric: latency_mean
    source: pgbench
    by: config
    baseline: all-on-ssd
  - title: IOPS breakdown
    chart: breakdown
    by: config
    baseline: all-on-ssd

claims:
  - text: Moving only the log to PMEM raises throughput
    metric: throughput
    by: config
    baseline: all-on-ssd
    side: log-on-pmem
    ratio_above: 1
