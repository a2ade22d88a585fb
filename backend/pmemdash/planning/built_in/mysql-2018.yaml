version: 1
title: MySQL on vPMEM, in one to four VMs (2018)
description: >-
  sysbench's OLTP tests on a private MySQL or MariaDB that pmemdash starts on each storage, then in 1, 2 and 4 VMs at
  once. Each of the study's VMs had 12 vCPUs and 16 GB.

slots:
  vms:
    kind: targets
    description: Up to four alike targets of one host, each with volumes of the storages nvme, pmem-disk and pmem.

trials: 3
scales:
  quick:
    description: One small table, on two storages and in up to two targets, for two seconds each.
    trials: 1

experiments:
  - name: one-vm
    workload: sysbench
    target: vms
    # The buffer pool and the durations are not published. The tables take about 135 GB of each volume.
    params: &load {tables: 6, rows: 90_000_000, threads: 12, buffer_pool: 12g, ramp_time: 5m, runtime: 10m}
    matrix:
      vm_count: [1]
      storage: [nvme, pmem-disk, pmem]
      mix: [read-only, read-write, write-only]
    scales:
      quick:
        params: &small {tables: 1, rows: 2000, threads: 1, buffer_pool: 32m, ramp_time: 0, runtime: 2}
        matrix: {storage: [nvme, pmem], mix: [read-only, write-only]}

  - name: scaling
    title: Several VMs, started together
    workload: sysbench
    target: vms
    params: {<<: *load, mix: read-write}
    matrix:
      vm_count: [1, 2, 4]  # their throughput is summed
      storage: [nvme, pmem-disk, pmem]
    scales:
      quick:
        params: *small
        matrix: {vm_count: [1, 2], storage: [pmem]}

figures:
  - title: Throughput
    chart: values
    normalised: true
    metric: throughput
    by: storage
    baseline: nvme
    where: {experiment: one-vm}
    published: [vsphere-6.7-2018/mysql]
  - title: p95 latency
    chart: values
    normalised: true
    metric: latency_p95
    by: storage
    baseline: nvme
    where: {experiment: one-vm}
  - title: Throughput against the number of VMs
    chart: scaling
    metric: throughput
    x: vm_count
    where: {experiment: scaling}
    published: [vsphere-6.7-2018/mysql-scaling]
  - title: p95 latency against the number of VMs
    chart: scaling
    metric: latency_p95
    x: vm_count
    where: {experiment: scaling}
  - title: One VM's load on the SSD
    chart: values
    metric: bandwidth
    by: mix
    baseline: read-only
    across: [direction]
    where: {experiment: one-vm, storage: nvme}
    published: [vsphere-6.7-2018/mysql-ssd]

claims:
  - text: At best, PMEM has more than 5× the SSD's throughput (published as up to 5.5×)
    metric: throughput
    by: storage
    baseline: nvme
    side: pmem
    where: {experiment: one-vm}
    cases: some
    ratio_above: 5
  - text: At best, its p95 latency is more than 4× lower (published as up to 5×)
    metric: latency_p95
    by: storage
    baseline: nvme
    side: pmem
    where: {experiment: one-vm}
    cases: some
    ratio_below: 0.25
  - text: On PMEM, four VMs do more than 3× the work of one (published as about 3.5×)
    metric: throughput
    by: vm_count
    baseline: 1
    side: 4
    where: {experiment: scaling, storage: [pmem, pmem-disk]}
    ratio_above: 3
  - text: On the SSD, four VMs more than double the p95 latency
    metric: latency_p95
    by: vm_count
    baseline: 1
    side: 4
    where: {experiment: scaling, storage: nvme}
    ratio_above: 2
