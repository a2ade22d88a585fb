version: 1
title: Oracle on Optane (2019)
description: >-
  HammerDB's TPROC-C on Oracle 12cR2, with all files on an SSD and then on PMEM. The study's VM had 48 vCPUs and 128 GB,
  with an SGA of 35 GB, 400 GB of data and 100 GB of log. Mount PMEM without DAX, or iostat will see none of its I/O.

slots:
  vm:
    description: The target that Oracle runs on.
  on-nvme:
    kind: database
    description: An Oracle database of that target whose data and log volumes are nvme.
  on-pmem:
    kind: database
    description: Another, whose volumes are pmem.
  client:
    description: Where HammerDB runs. Else it runs beside Oracle.
    optional: true

trials: 3
scales:
  quick:
    description: Four warehouses for a minute. The schema stays, so bind databases that the full scale will not use.
    trials: 2

experiments:
  - name: tproc-c
    workload: hammerdb
    target: vm
    client: client
    params: {dbms: oracle, warehouses: 3500, users: 70, ramp_time: 5m, runtime: 25m}
    matrix:
      storage: [nvme, pmem]
    overrides:
      - {when: {storage: nvme}, database: on-nvme}
      - {when: {storage: pmem}, database: on-pmem}
    scales:
      quick:
        params: {warehouses: 4, users: 4, ramp_time: 0, runtime: 1m}

figures:
  - title: Throughput and CPU use
    chart: two_metrics
    metric: throughput
    second_metric: cpu_busy
    by: storage
    baseline: nvme
    published: [optane-2019/oracle-throughput]
  - title: IOPS breakdown
    chart: breakdown
    by: storage
    baseline: nvme
    published: [optane-2019/oracle-iops, optane-2019/oracle-tables]
  - title: I/O latency
    chart: values
    metric: latency_mean
    source: iostat
    by: storage
    baseline: nvme
    across: [role, direction]
    published: [optane-2019/oracle-latency]

claims:
  - text: PMEM adds more than 25% to throughput (published as 28%)
    metric: throughput
    by: storage
    baseline: nvme
    ratio_above: 1.25
  - text: The log takes more than 15× as many writes on PMEM (published as 16.6×)
    metric: iops
    by: storage
    baseline: nvme
    where: {role: log, direction: write}
    ratio_above: 15
  - text: I/O on PMEM takes less than 20 µs (published as about 10 µs)
    metric: latency_mean
    source: iostat
    where: {storage: pmem}
    across: [role, direction]
    value_below: 2.0e-5  # seconds
