version: 1
title: Live migration under fio
description: >-
  Moves a VM to another host while fio reads its default volume, and while it writes there. Writes dirty what has been
  copied, so they can make the move longer. It needs nothing but fio in the guest. Trials take turns in direction.

slots:
  vm:
    description: A guest that pmemdash may change.
  destination:
    kind: host
    description: The host that it moves to.

trials: 3
scales:
  quick:
    description: One move, under a few seconds of reads.
    trials: 1

experiments:
  - name: moves
    title: 4 KB random I/O through a migration
    workload: fio
    target: vm
    params: {bs: 4k, size: 1g, ramp_time: 10, runtime: 2m}  # longer, if the move needs it
    migration: {to: destination, after_s: 30}
    matrix:
      rw: [randread, randwrite]
    scales:
      quick:
        params: {size: 16m, ramp_time: 0, runtime: 10}
        migration: {to: destination, after_s: 5, recovery_limit_s: 10}
        matrix: {rw: [randread]}

figures:
  - title: IOPS through a migration
    chart: timeline
    by: rw
    baseline: randread
  - title: Duration and downtime
    chart: two_metrics
    metric: migration_duration
    second_metric: migration_downtime
    by: rw
    baseline: randread

claims:
  - text: Downtime stays under a second
    metric: migration_downtime
    value_below: 1
