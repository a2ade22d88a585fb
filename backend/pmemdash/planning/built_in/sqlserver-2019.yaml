version: 1
title: SQL Server 2019 on Linux, mapping Optane (2019)
description: >-
  SQL Server on Linux maps files that lie on a DAX file system. The study used a load derived from TPC-C, in a VM with
  48 vCPUs and 350 GB; HammerDB's TPROC-C stands in for it here.

slots:
  vm:
    description: The Linux target that SQL Server runs on.
  on-nvme:
    kind: database
    description: A database of that target whose volumes are nvme.
  on-pmem:
    kind: database
    description: Another, on a DAX volume to which you gave the storage pmem-aware.
  client:
    description: Where HammerDB runs. Else it runs beside SQL Server.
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
    params: {dbms: sqlserver, warehouses: 14_000, users: 100, ramp_time: 5m, runtime: 30m}  # no warm-up is published
    matrix:
      storage: [nvme, pmem-aware]
    overrides:
      - {when: {storage: nvme}, database: on-nvme}
      - {when: {storage: pmem-aware}, database: on-pmem}
    scales:
      quick:
        params: {warehouses: 4, users: 4, ramp_time: 0, runtime: 1m}

figures:
  - title: Throughput
    chart: values
    normalised: true
    metric: throughput
    by: storage
    baseline: nvme
    published: [optane-2019/sql-server]

claims:
  - text: Mapped PMEM has more than 2.5× the SSD's throughput (published as 2.7×)
    metric: throughput
    by: storage
    baseline: nvme
    ratio_above: 2.5
