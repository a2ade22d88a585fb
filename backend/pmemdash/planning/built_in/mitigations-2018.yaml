version: 1
title: What the Spectre and Meltdown mitigations cost (2018)
description: >-
  fio and Oracle with the guest kernel's mitigations off, then on. They make each system call dearer, so a load that
  maps PMEM suffers least. Turn them off only on a machine that you can trust.

slots:
  vm:
    description: A Linux target with a pmem volume.
  oracle-vm:
    description: The target that Oracle runs on.
    optional: true
  oracle:
    kind: database
    description: An Oracle database of that target, on pmem.
    optional: true

scales:
  quick:
    description: Small files for a second each, and four warehouses for a minute.
    trials: 2

blocks:  # the kernel's own word is checked at the start of each block
  - by: mitigations
    step: Boot the targets with their mitigations {value}. The kernel option mitigations=off turns them off.

experiments:
  - name: fio
    workload: fio
    target: vm
    # The study does not say which of its fio cases it repeated.
    params: {rw: randread, bs: 4k, numjobs: 4, iodepth: 1, size: 5g, ramp_time: 10, runtime: 60}
    matrix:
      mitigations: ["off", "on"]
      storage: [pmem, pmem-aware]
    overrides:
      - {when: {storage: pmem-aware}, params: {ioengine: libpmem}}
    scales:
      quick:
        params: {size: 16m, ramp_time: 0, runtime: 1}

  - name: oracle
    workload: hammerdb
    target: oracle-vm
    database: oracle
    trials: 3
    params: {dbms: oracle, warehouses: 3500, users: 70, ramp_time: 5m, runtime: 25m}
    matrix:
      mitigations: ["off", "on"]
    scales:
      quick:
        params: {warehouses: 4, users: 4, ramp_time: 0, runtime: 1m}

figures:
  - title: fio with mitigations, against without
    chart: ratio
    metric: iops
    by: mitigations
    baseline: "off"
    where: {experiment: fio}
    published: [vsphere-6.7-2018/mitigations]
  - title: Oracle with mitigations, against without
    chart: ratio
    metric: throughput
    by: mitigations
    baseline: "off"
    where: {experiment: oracle}

claims:
  - text: fio loses more than 30% on vPMEM (published as 38%)
    metric: iops
    by: mitigations
    baseline: "off"
    where: {experiment: fio, storage: pmem}
    ratio_below: 0.7
  - text: fio loses less than 10% when it maps PMEM (published as 7%)
    metric: iops
    by: mitigations
    baseline: "off"
    where: {experiment: fio, storage: pmem-aware}
    overhead_under_percent: 10
  - text: Oracle loses less than 10%
    metric: throughput
    by: mitigations
    baseline: "off"
    where: {experiment: oracle}
    overhead_under_percent: 10
