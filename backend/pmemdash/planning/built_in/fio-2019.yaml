version: 1
title: fio on Optane (2019)
description: >-
  Bandwidth and tail latency of an SSD and of Optane in App Direct mode, down to blocks of 512 bytes, and what a VM
  costs against bare metal. The study's VM had 4 vCPUs and 24 GB.

slots:
  vm:
    description: A target with volumes of the storages nvme and pmem. The peak needs 12 vCPUs on one socket.
  native:
    description: The same OS on bare metal, best on the same machine.
    optional: true

scales:
  quick:
    description: 4 KB reads of small files, for a second each.
    trials: 2

experiments:
  - name: overhead
    title: A VM against bare metal
    workload: fio
    params: {numjobs: 4, size: 5g, ramp_time: 10, runtime: 60}  # the durations are not published
    matrix:
      target: [vm, native]
      storage: [nvme, pmem, pmem-aware]
      rw: [randread, randrw, randwrite]  # randrw is half and half
      bs: [512, 4k, 512k]
    overrides: &drive  # each storage is driven in the way that suits it
      - &nvme {when: {storage: nvme}, params: {iodepth: 16}}
      - {when: {storage: pmem}, params: {iodepth: 1}}
      - &aware {when: {storage: pmem-aware}, params: {ioengine: libpmem}}
    scales:
      quick:
        params: &small {size: 16m, ramp_time: 0, runtime: 1}
        matrix: {storage: [nvme, pmem], rw: [randread], bs: [4k]}

  - name: bandwidth
    workload: fio
    target: vm
    params: {numjobs: 4, size: 5g, ramp_time: 10, runtime: 60}
    matrix:
      storage: [nvme, pmem, pmem-aware]
      rw: [randread, randrw, randwrite]
      bs: [512, 4k, 512k]
    overrides:
      - *nvme
      - {when: {storage: pmem}, params: {iodepth: 1, numjobs: 1}}
      - *aware
    scales:
      quick:
        params: *small
        matrix: {rw: [randread], bs: [4k]}

  - name: latency
    workload: fio
    target: vm
    params: {numjobs: 1, bs: 4k, size: 5g, ramp_time: 10, runtime: 60}
    matrix:
      storage: [nvme, pmem, pmem-aware]
      rw: [randread, randrw, randwrite]
    overrides: *drive
    scales:
      quick:
        params: *small
        matrix: {rw: [randread]}

  - name: peak
    title: All that one socket's PMEM can deliver
    workload: fio
    target: vm
    # On a target that spans sockets, add numa_node: the node that the PMEM is on.
    params: {numjobs: 12, iodepth: 1, bs: 512k, size: 5g, ramp_time: 10, runtime: 60}
    matrix:
      storage: [pmem]
      rw: [randread, randwrite]
    scales:
      quick:
        params: {<<: *small, size: 4m}

figures:
  - title: A VM against bare metal
    chart: ratio
    metric: iops
    by: platform
    baseline: native
    where: {experiment: overhead}
    claim: {overhead_under_percent: 4}
    published: [optane-2019/fio-overhead]
  - title: Bandwidth
    chart: values
    metric: bandwidth
    by: storage
    baseline: nvme
    where: {experiment: bandwidth}
    published: [optane-2019/fio-bandwidth]
  - title: Latency and its tail
    chart: latency
    by: storage
    baseline: nvme
    where: {experiment: latency}
    published: [optane-2019/fio-latency]
  - title: Peak bandwidth of one socket
    chart: values
    metric: bandwidth
    by: rw
    baseline: randread
    where: {experiment: peak}
    published: [optane-2019/fio-peak]

claims:
  - text: A VM loses less than 4% of native IOPS
    metric: iops
    by: platform
    baseline: native
    where: {experiment: overhead}
    overhead_under_percent: 4
  - text: Mapped PMEM reads 4 KB blocks at more than 2.2× the SSD's rate (published as about 2.4×)
    metric: bandwidth
    by: storage
    baseline: nvme
    side: pmem-aware
    where: {experiment: bandwidth, rw: randread, bs: 4k}
    ratio_above: 2.2
  - text: Mapped PMEM writes 512 KB blocks at more than 3 GB/s
    metric: bandwidth
    where: {experiment: bandwidth, storage: pmem-aware, rw: randwrite, bs: 512k}
    value_above: 3.0e+9  # bytes a second
  - text: Mapped PMEM keeps its p99 latency under 1 µs
    metric: latency_p99
    where: {experiment: latency, storage: pmem-aware}
    value_below: 1.0e-6  # seconds
