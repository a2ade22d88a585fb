version: 1
title: One Java VM in Memory Mode (2020)
description: >-
  Heaps that fit into the DRAM cache, fill it and overflow it, under two BIOS profiles and on a host with DRAM alone.
  The study's host had 192 GB of DRAM before 768 GB of Optane. pmemdash's own Java load stands in for the study's.

slots:
  small: {description: A VM with 16 vCPUs and 60 GB on the Memory Mode host.}
  medium: {optional: true, description: One with 16 vCPUs and 220 GB.}
  large: {optional: true, description: One with 8 vCPUs and 440 GB.}
  dram-small: {optional: true, description: The small VM's like on a host with DRAM alone.}
  dram-medium: {optional: true, description: The medium VM's like there.}
  dram-large: {optional: true, description: The large VM's like there.}

scales:
  quick:
    description: Small heaps, for two seconds each.
    trials: 2

blocks:
  - by: bios_profile
    step: Set the Memory Mode profile to {value} in the BIOS, boot the host, and record the profile on its page.

experiments:
  - name: dram
    title: The reference
    workload: java-heap  # with a licence, use specjbb, and take out threads and the durations
    labels: {bios_profile: dram-only}
    params: &load {threads: 16, ramp_time: 5m, runtime: 10m}
    matrix:
      vm: [small, medium, large]
    overrides:
      - {when: {vm: small}, target: dram-small, params: {heap: 50g}}
      - {when: {vm: medium}, target: dram-medium, params: {heap: 180g}}
      - {when: {vm: large}, target: dram-large, params: {heap: 360g, threads: 8}}
    scales: &scales
      quick:
        params: {ramp_time: 0, runtime: 2}
        overrides:
          - {when: {vm: small}, params: {heap: 64m, threads: 2}}
          - {when: {vm: medium}, params: {heap: 128m, threads: 2}}
          - {when: {vm: large}, params: {heap: 256m, threads: 1}}

  - name: memory-mode
    workload: java-heap
    params: *load
    matrix:
      bios_profile: [bandwidth-optimized, balanced]
      vm: [small, medium, large]
    overrides:
      - {when: {vm: small}, target: small, params: {heap: 50g}}
      - {when: {vm: medium}, target: medium, params: {heap: 180g}}
      - {when: {vm: large}, target: large, params: {heap: 360g, threads: 8}}
    scales: *scales

figures:
  - title: Each profile against DRAM alone
    chart: values
    normalised: true
    metric: throughput
    by: bios_profile
    baseline: dram-only
    ignore: [experiment]
  - title: Balanced against Bandwidth Optimized
    chart: ratio
    metric: throughput
    by: bios_profile
    baseline: bandwidth-optimized
    where: {experiment: memory-mode}
    published: [memory-mode-2020/one-vm]

claims:
  - text: With the largest heap, Balanced does more than 1.6× the work (published as 1.75×)
    metric: throughput
    by: bios_profile
    baseline: bandwidth-optimized
    where: {experiment: memory-mode, vm: large}
    ratio_above: 1.6
  - text: With the smaller heaps, Balanced costs less than 3% (published as differences of 1% and about 2%)
    metric: throughput
    by: bios_profile
    baseline: bandwidth-optimized
    where: {experiment: memory-mode, vm: [small, medium]}
    overhead_under_percent: 3
