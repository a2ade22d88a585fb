version: 1
title: Redis on vPMEM (2018)
description: >-
  Redis with a sync on every write: throughput and latency against the share of SETs, and the time to recover from a
  crash. The study's VM had 4 vCPUs and 128 GB. Latency at shares between 0 and 100% needs memtier_benchmark.

slots:
  vm:
    description: A target with volumes of the storages nvme, pmem-disk and pmem.
  aware:
    description: The same target again, if it has a PMEM-aware build as /opt/pmem-redis/bin/redis-server.
    optional: true
  client:
    description: Where the load comes from. Else it runs beside Redis.
    optional: true

trials: 3
scales:
  quick:
    description: A few small keys, for a second each.
    trials: 1

experiments:
  - name: throughput
    workload: redis
    target: vm
    client: client
    params:
      keys: 25_000_000
      value_size: 4k
      threads: 4
      clients: 50
      pipeline: 4
      ramp_time: 10  # the durations are not published; the append-only file grows for as long as a run lasts
      runtime: 60
    matrix:
      storage: &storages [nvme, pmem-disk, pmem, pmem-aware]
      set_share: &shares [0, 20, 50, 80, 100]
    overrides: &aware
      - when: {storage: pmem-aware}
        target: aware
        params:  # the options of the pmem-redis project; nvm-maxcapacity is in GB
          server: /opt/pmem-redis/bin/redis-server
          server_options: nvm-maxcapacity 120; nvm-dir .; nvm-threshold 64; pointer-based-aof yes
    scales:
      quick:
        params: {keys: 10_000, value_size: 128, threads: 1, clients: 10, ramp_time: 0, runtime: 1}
        matrix: {storage: &few [nvme, pmem, pmem-aware], set_share: [0, 100]}
        overrides: &little
          - when: {storage: pmem-aware}
            params: {server_options: nvm-maxcapacity 1; nvm-dir .; nvm-threshold 64; pointer-based-aof yes}

  - name: latency
    title: One request at a time
    workload: redis
    target: vm
    client: client
    params: {keys: 25_000_000, value_size: 4k, threads: 1, clients: 1, pipeline: 1, ramp_time: 10, runtime: 60}
    matrix: {storage: *storages, set_share: *shares}
    overrides: *aware
    scales:
      quick:
        params: {keys: 10_000, value_size: 128, ramp_time: 0, runtime: 1}
        matrix: {storage: *few, set_share: [100]}
        overrides: *little

  - name: recovery
    title: Fill, kill, restart and verify
    workload: redis-recovery
    target: vm
    params: {keys: 25_000_000, value_size: 4k}  # add page_cache: cold for a power failure rather than a crash
    matrix: {storage: *storages}
    overrides: *aware
    scales:
      quick:
        params: {keys: 20_000, value_size: 128}
        matrix: {storage: *few}
        overrides: *little

figures:
  - title: Throughput against the share of SETs
    chart: values
    normalised: true
    metric: throughput
    by: storage
    baseline: nvme
    where: {experiment: throughput}
    published: [vsphere-6.7-2018/redis]
  - title: Latency against the share of SETs
    chart: values
    normalised: true
    metric: latency_mean
    by: storage
    baseline: nvme
    where: {experiment: latency}
  - title: Time to recover from a crash
    chart: values
    metric: recovery_time
    by: storage
    baseline: nvme
    where: {experiment: recovery}

claims:
  - text: With only SETs, the PMEM-aware build has more than 2.2× the SSD's throughput (published as 2.4×)
    metric: throughput
    by: storage
    baseline: nvme
    side: pmem-aware
    where: {experiment: throughput, set_share: 100}
    ratio_above: 2.2
  - text: With only SETs, its latency is more than 10× lower (published as 12×)
    metric: latency_mean
    by: storage
    baseline: nvme
    side: pmem-aware
    where: {experiment: latency, set_share: 100}
    ratio_below: 0.1
  - text: Plain Redis needs more than a minute to recover
    metric: recovery_time
    where: {experiment: recovery, storage: [nvme, pmem]}
    value_above: 60  # seconds
