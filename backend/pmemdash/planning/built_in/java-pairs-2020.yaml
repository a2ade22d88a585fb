version: 1
title: Pairs of Java VMs in Memory Mode (2020)
description: >-
  All VMs of a list are powered on, and work two at a time. A pair whose memory collides in the DRAM cache does less
  than twice the work of one VM. pmemdash's own Java load stands in for the study's.

slots:
  small:
    kind: targets
    description: Sixteen VMs with 8 vCPUs and 40 GB.
  large:
    kind: targets
    description: Eight VMs with 8 vCPUs and 80 GB.
    optional: true

trials: 3
scales:
  quick:
    description: One pair with small heaps, for two seconds each, under whichever profile is set.
    trials: 2

blocks:
  - by: bios_profile
    step: Set the Memory Mode profile to {value} in the BIOS, boot the host, and record the profile on its page.

experiments:
  - name: small
    workload: java-heap  # with a licence, use specjbb, and take out threads and the durations
    target: small
    params: {heap: 30g, threads: 8, ramp_time: 5m, runtime: 10m}
    matrix: &profiles
      bios_profile: [bandwidth-optimized, balanced]
    # Places in the list. Which VMs the study paired is not published.
    pairs: [[1, 2], [3, 4], [5, 6], [7, 8], [9, 10], [11, 12], [13, 14], [15, 16]]
    scales:
      quick: &quick
        params: {heap: 64m, threads: 1, ramp_time: 0, runtime: 2}
        matrix: {bios_profile: null}
        pairs: [[1, 2]]

  - name: large
    workload: java-heap
    target: large
    params: {heap: 60g, threads: 8, ramp_time: 5m, runtime: 10m}
    matrix: *profiles
    pairs: [[1, 2], [3, 4], [5, 6], [7, 8], [1, 5], [2, 6], [3, 7], [4, 8]]  # each VM works twice
    scales:
      quick:
        <<: *quick
        params: {heap: 128m, threads: 1, ramp_time: 0, runtime: 2}

figures:
  - title: Pairs of small VMs against one VM
    caption: A pair's throughput is summed, so the ideal is 2.
    chart: two_metrics
    normalised: true
    metric: throughput
    second_metric: dram_read_miss_rate
    by: pair
    baseline: single
    ignore: [vm_count]
    where: {experiment: small}
    published: [memory-mode-2020/pairs]
  - title: Pairs of large VMs against one VM
    caption: A pair's throughput is summed, so the ideal is 2.
    chart: two_metrics
    normalised: true
    metric: throughput
    second_metric: dram_read_miss_rate
    by: pair
    baseline: single
    ignore: [vm_count]
    where: {experiment: large}

claims:
  - text: Every pair of small VMs does more than 1.8× the work of one (published as all alike, with an ideal of 2)
    metric: throughput
    by: pair
    baseline: single
    ignore: [vm_count]
    where: {experiment: small}
    ratio_above: 1.8
  - text: Some pair of large VMs falls below 1.8× (published as a drop in two pairs)
    metric: throughput
    by: pair
    baseline: single
    ignore: [vm_count]
    where: {experiment: large}
    cases: some
    ratio_below: 1.8
