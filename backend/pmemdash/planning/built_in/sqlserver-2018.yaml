version: 1
title: SQL Server's log on vPMEM (2018)
description: >-
  HammerDB's TPROC-C on SQL Server, in five configurations that move ever more to PMEM. The study ran SQL Server 2016
  on Windows Server 2016, in a VM with 8 vCPUs and 16 GB, with 100 GB of data and 22 GB of log. Every run first checks
  that its configuration is in force.

slots:
  vm:
    description: The Windows target that SQL Server runs on.
  # All five may be the same database on the server, added to the target once for each placing of its files.
  ssd:
    kind: database
    description: The database with all its files on the SSD.
  logs-vpmemdisk:
    kind: database
    description: With its log on vPMEMDisk.
    optional: true
  logs-vpmem:
    kind: database
    description: With its log on vPMEM.
    optional: true
  tofl:
    kind: database
    description: On the SSD, with the tail of the log on a DAX volume.
    optional: true
  vpmem-tofl:
    kind: database
    description: All on vPMEM, with the tail of the log on a DAX volume.
    optional: true
  client:
    description: Where HammerDB runs. Else it runs beside SQL Server.
    optional: true

trials: 3
scales:
  quick:
    description: Four warehouses for a minute. The schema stays, so bind databases that the full scale will not use.
    trials: 2

blocks:  # take this out if five databases stand ready side by side: their trials are then interleaved
  - by: config
    step: Move SQL Server's files into the configuration {value}, as docs/hammerdb.md describes.

experiments:
  - name: tproc-c
    workload: hammerdb
    target: vm
    client: client
    params: {dbms: sqlserver, warehouses: 1000, users: 10, ramp_time: 5m, runtime: 25m}
    matrix:
      config: [ssd, logs-vpmemdisk, logs-vpmem, tofl, vpmem-tofl]
    overrides:
      - {when: {config: ssd}, database: ssd}
      - {when: {config: logs-vpmemdisk}, database: logs-vpmemdisk}
      - {when: {config: logs-vpmem}, database: logs-vpmem}
      - {when: {config: tofl}, database: tofl}
      - {when: {config: vpmem-tofl}, database: vpmem-tofl}
    scales:
      quick:
        params: {warehouses: 4, users: 4, ramp_time: 0, runtime: 1m}

figures:
  - title: Throughput and CPU use
    chart: two_metrics
    metric: throughput
    second_metric: cpu_busy
    by: config
    baseline: ssd
    published: [vsphere-6.7-2018/sql-server-throughput]
  - title: IOPS breakdown
    caption: perfmon does not see writes that go through DAX.
    chart: breakdown
    by: config
    baseline: ssd
    published: [vsphere-6.7-2018/sql-server-log-writes]
  - title: Log flushes, and those that were waited for
    chart: two_metrics
    metric: log_flushes
    second_metric: log_flush_waits
    by: config
    baseline: ssd
  - title: Log flush wait time
    chart: values
    metric: log_flush_wait_time
    by: config
    baseline: ssd
    published: [vsphere-6.7-2018/sql-server-waits]

claims:
  - text: Moving the log to vPMEM adds more than 10% to throughput (published as 12%)
    metric: throughput
    by: config
    baseline: ssd
    side: logs-vpmem
    ratio_above: 1.1
  - text: Moving only its tail adds more than 14% (published as 16%)
    metric: throughput
    by: config
    baseline: ssd
    side: tofl
    ratio_above: 1.14
  - text: Moving everything adds more than 20% (published as 22%)
    metric: throughput
    by: config
    baseline: ssd
    side: vpmem-tofl
    ratio_above: 1.2
  - text: With everything moved, the wait for the log is more than 80× shorter (published as 93×)
    metric: log_flush_wait_time
    by: config
    baseline: ssd
    side: vpmem-tofl
    ratio_below: 0.0125
