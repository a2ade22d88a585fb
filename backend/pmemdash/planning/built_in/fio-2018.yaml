version: 1
title: fio on vSphere 6.7 (2018)
description: >-
  Bandwidth and latency of an SSD and of the three ways of giving PMEM to a VM, and what the VM costs against bare
  metal. The study's VM had 4 vCPUs and 16 GB.

slots:
  vm:
    description: A target with volumes of the storages nvme, pmem-disk and pmem.
  native:
    description: The same OS on bare metal, best on the same machine.
    optional: true
  stream:
    description: The VM again, if it has STREAM as /usr/local/bin/stream.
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
      storage: [nvme, pmem, pmem-aware]  # vPMEMDisk has no native counterpart
      rw: [randread, randrw, randwrite]  # randrw is half and half
      bs: [4k, 512k]
    overrides:  # each storage is driven in the way that suits it
      - &nvme {when: {storage: nvme}, params: {iodepth: 16}}
      - &pmem {when: {storage: pmem}, params: {iodepth: 1}}
      - &aware {when: {storage: pmem-aware}, params: {ioengine: libpmem}}
    scales:
      quick:
        params: &small {numjobs: 1, size: 16m, ramp_time: 0, runtime: 1}
        matrix: {storage: [nvme], rw: [randread], bs: [4k]}

  - name: bandwidth
    workload: fio
    target: vm
    params: {numjobs: 4, size: 5g, ramp_time: 10, runtime: 60}
    matrix:
      storage: [nvme, pmem-disk, pmem, pmem-aware]
      rw: [randread, randrw, randwrite]
      bs: [4k, 512k]
    overrides:
      - *nvme
      - &disk {when: {storage: pmem-disk}, params: {iodepth: 4}}
      - {when: {storage: pmem}, params: {iodepth: 1, numjobs: 1}}
      - *aware
    scales:
      quick:
        params: *small
        matrix: {storage: [nvme, pmem-disk, pmem-aware], rw: [randread], bs: [4k]}

  - name: latency
    workload: fio
    target: vm
    params: {numjobs: 1, bs: 4k, size: 5g, ramp_time: 10, runtime: 60}
    matrix:
      storage: [nvme, pmem-disk, pmem, pmem-aware]
      rw: [randread, randrw, randwrite]
    overrides: [*nvme, *disk, *pmem, *aware]
    scales:
      quick:
        params: *small
        matrix: {storage: [nvme, pmem], rw: [randread]}

  - name: peak
    title: All that mapped PMEM can deliver
    workload: fio
    target: vm
    params: {ioengine: libpmem, numjobs: 8, rw: randread, bs: 512k, size: 5g, ramp_time: 10, runtime: 60}
    matrix: {storage: [pmem-aware]}
    scales:
      quick: {params: *small}

  - name: stream
    title: All that memory can deliver
    workload: stream
    target: stream
    params: {threads: 8}

figures:
  - title: A VM against bare metal
    chart: ratio
    metric: iops
    by: platform
    baseline: native
    where: {experiment: overhead}
    claim: {overhead_under_percent: 3}
    published: [vsphere-6.7-2018/fio-overhead]
  - title: Bandwidth
    chart: values
    metric: bandwidth
    by: storage
    baseline: nvme
    where: {experiment: bandwidth}
    published: [vsphere-6.7-2018/fio-bandwidth]
  - title: Latency
    chart: latency
    by: storage
    baseline: nvme
    where: {experiment: latency}
    published: [vsphere-6.7-2018/fio-latency]
  - title: Peak bandwidth of mapped PMEM
    chart: scaling  # list more values of numjobs in the matrix to get a curve
    metric: bandwidth
    x: threads
    where: {experiment: peak}
    published: [vsphere-6.7-2018/fio-peak]
  - title: Memory bandwidth under STREAM
    chart: scaling
    metric: memory_bandwidth
    x: threads
    where: {experiment: stream}

claims:
  - text: A VM loses less than 3% of native IOPS
    metric: iops
    by: platform
    baseline: native
    where: {experiment: overhead}
    overhead_under_percent: 3
  - text: Mapped PMEM reads 4 KB blocks at more than 4.5× the SSD's rate (published as about 5×)
    metric: bandwidth
    by: storage
    baseline: nvme
    side: pmem-aware
    where: {experiment: bandwidth, rw: randread, bs: 4k}
    ratio_above: 4.5
  - text: Mapped PMEM reads 512 KB blocks at more than 11 GB/s
    metric: bandwidth
    where: {experiment: bandwidth, storage: pmem-aware, rw: randread, bs: 512k}
    value_above: 11.0e+9  # bytes a second
  - text: vPMEMDisk trails the SSD in some random writes
    metric: bandwidth
    by: storage
    baseline: nvme
    side: pmem-disk
    where: {experiment: bandwidth, rw: randwrite}
    cases: some
    ratio_below: 1
  - text: Both ways of using vPMEM answer in less than 1 µs
    metric: latency_mean
    where: {experiment: latency, storage: [pmem, pmem-aware]}
    value_below: 1.0e-6  # seconds
