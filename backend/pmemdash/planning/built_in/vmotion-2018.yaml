version: 1
title: Live migration under Oracle and Redis (2018)
description: >-
  Moves a busy VM between two equal hosts, once for each storage. The study's VMs had 128 GB, and its hosts three
  vMotion NICs on 40 GbE. A migration moves all that a VM has, so each storage needs a VM that has no other. Bind those
  that you have. Trials take turns in direction.

slots:
  destination:
    kind: host
    description: The host that the VMs move to.
  client:
    description: A target on a third host, where the load comes from. Else each VM loads itself.
    optional: true
  oracle:
    kind: database
    description: The name of the Oracle database, which is the same on each Oracle VM.
    optional: true
  oracle-san: {optional: true, description: A VM with Oracle on shared storage.}
  oracle-nvme: {optional: true, description: A VM with Oracle on a local SSD.}
  oracle-pmem-disk: {optional: true, description: A VM with Oracle on vPMEMDisk.}
  oracle-pmem: {optional: true, description: A VM with Oracle on vPMEM.}
  redis-san: {optional: true, description: A VM with a san volume.}
  redis-nvme: {optional: true, description: A VM with an nvme volume.}
  redis-pmem-disk: {optional: true, description: A VM with a pmem-disk volume.}
  redis-pmem: {optional: true, description: A VM with a pmem volume.}
  redis-aware:
    description: A VM with a pmem volume, and a PMEM-aware build as /opt/pmem-redis/bin/redis-server.
    optional: true

trials: 3
scales:
  quick:
    description: Little data, and one move of each VM.
    trials: 1

experiments:
  - name: oracle
    workload: hammerdb
    client: client
    database: oracle
    params: {dbms: oracle, warehouses: 3500, users: 70, ramp_time: 5m, runtime: 10m}  # longer, if the move needs it
    migration: {to: destination, after_s: 180}
    matrix:
      storage: [san, nvme, pmem-disk, pmem]
    overrides:
      - {when: {storage: san}, target: oracle-san}
      - {when: {storage: nvme}, target: oracle-nvme}
      - {when: {storage: pmem-disk}, target: oracle-pmem-disk}
      - {when: {storage: pmem}, target: oracle-pmem}
    scales:
      quick:
        params: {warehouses: 4, users: 4, ramp_time: 0, runtime: 1m}
        migration: {to: destination, after_s: 20, recovery_limit_s: 30}

  - name: redis
    workload: redis
    client: client
    params:
      keys: 25_000_000
      value_size: 4k
      set_share: 50
      threads: 4
      clients: 50
      pipeline: 4
      ramp_time: 10
      runtime: 2m
    migration: {to: destination, after_s: 30}
    matrix:
      storage: [san, nvme, pmem-disk, pmem, pmem-aware]
    overrides:
      - {when: {storage: san}, target: redis-san}
      - {when: {storage: nvme}, target: redis-nvme}
      - {when: {storage: pmem-disk}, target: redis-pmem-disk}
      - {when: {storage: pmem}, target: redis-pmem}
      - when: {storage: pmem-aware}
        target: redis-aware
        params:  # the options of the pmem-redis project; nvm-maxcapacity is in GB
          server: /opt/pmem-redis/bin/redis-server
          server_options: nvm-maxcapacity 120; nvm-dir .; nvm-threshold 64; pointer-based-aof yes
    scales:
      quick:
        params: {keys: 10_000, value_size: 128, threads: 1, clients: 10, ramp_time: 0, runtime: 10}
        migration: {to: destination, after_s: 5, recovery_limit_s: 15}
        overrides:
          - when: {storage: pmem-aware}
            params: {server_options: nvm-maxcapacity 1; nvm-dir .; nvm-threshold 64; pointer-based-aof yes}

figures:
  - title: Oracle's throughput through a migration
    chart: timeline
    normalised: true
    by: storage
    baseline: nvme
    where: {experiment: oracle}
    published: [vsphere-6.7-2018/vmotion-throughput]
  - title: Redis's throughput through a migration
    chart: timeline
    normalised: true
    by: storage
    baseline: nvme
    where: {experiment: redis}
  - title: Duration and downtime
    chart: two_metrics
    metric: migration_duration
    second_metric: migration_downtime
    by: storage
    baseline: nvme
    published: [vsphere-6.7-2018/vmotion-time]
  - title: Memory and disk moved
    chart: two_metrics
    metric: ram_moved
    second_metric: disk_moved
    by: storage
    baseline: nvme
    published: [vsphere-6.7-2018/vmotion-data]

claims:
  - text: A VM on vPMEM moves in less than 75% of the SSD's time (published as about 30% faster)
    metric: migration_duration
    by: storage
    baseline: nvme
    side: pmem
    ratio_below: 0.75
  - text: Downtime stays under a second (published as at most 0.534 s)
    metric: migration_downtime
    value_below: 1
