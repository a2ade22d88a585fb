version: 1
title: Oracle on vPMEM (2018)
description: >-
  HammerDB's TPROC-C on Oracle 12c, with all files on an SSD and then on PMEM. The study's VM had 48 vCPUs and 128 GB,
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
    params: {dbms: oracle, warehouses: 3500, ramp_time: 5m, runtime: 25m}
    matrix:
      storage: [nvme, pmem]
      users: [70, 80]  # the SSD did best at 80, and a baseline should be at its own best
    exclude:
      - {storage: pmem, users: 80}
    overrides:
      - {when: {storage: nvme}, database: on-nvme}
      - {when: {storage: pmem}, database: on-pmem}
    scales:
      quick:
        params: {warehouses: 4, ramp_time: 0, runtime: 1m}
        matrix: {users: [4]}

figures:
  - title: Throughput and CPU use
    chart: two_metrics
    metric: throughput
    second_metric: cpu_busy
    by: storage
    baseline: nvme
    published: [vsphere-6.7-2018/oracle-throughput]
  - title: Throughput against the SSD at its best
    chart: ratio
    metric: throughput
    by: storage
    baseline: nvme
    best_of: users
  - title: IOPS breakdown
    chart: breakdown
    by: storage
    baseline: nvme
    published: [vsphere-6.7-2018/oracle-iops, vsphere-6.7-2018/oracle-appendix]
  - title: I/O latency
    chart: values
    metric: latency_mean
    source: iostat
    by: storage
    baseline: nvme
    across: [role, direction]
    published: [vsphere-6.7-2018/oracle-latency]

claims:
  - text: PMEM adds more than 30% to throughput (published as 35%)
    metric: throughput
    by: storage
    baseline: nvme
    ratio_above: 1.3
  - text: The log takes more than 15× as many writes on PMEM (published as 16.7×)
    metric: iops
    by: storage
    baseline: nvme
    where: {role: log, direction: write}
    ratio_above: 15
  - text: I/O on PMEM takes less than 10 µs
    metric: latency_mean
    source: iostat
    where: {storage: pmem}
    across: [role, direction]
    value_below: 1.0e-5  # seconds
