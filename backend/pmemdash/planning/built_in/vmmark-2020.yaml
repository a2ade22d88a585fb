version: 1
title: VMmark with noisy neighbours in Memory Mode (2020)
description: >-
  VMmark's score at 1 to 3 tiles, with and without two large Java VMs beside it, under two BIOS profiles. The study's
  host had 768 GB of DRAM before 3 TB of Optane. VMmark needs a licence, so an admin defines the command that runs it.

slots:
  vmmark:
    kind: command
    description: A command with the integer parameter tiles, which gives the metric score.
  harness:
    description: The target that starts VMmark.
  neighbours:
    kind: targets
    description: Two VMs on the host under test, each with room for a heap of 320 GB.

trials: 3
scales:
  quick:
    description: One tile, with small neighbours. It takes as long as your command does.
    trials: 1

blocks:
  - by: bios_profile
    step: Set the Memory Mode profile to {value} in the BIOS, boot the host, and record the profile on its page.

experiments:
  - name: tiles
    workload: vmmark
    target: harness
    matrix:
      bios_profile: [bandwidth-optimized, balanced]
      tiles: [1, 2, 3]
      neighbours: ["no", "yes"]
    overrides:
      # A matrix key sets a parameter only of a built-in workload.
      - {when: {tiles: 1}, params: {tiles: 1}}
      - {when: {tiles: 2}, params: {tiles: 2}}
      - {when: {tiles: 3}, params: {tiles: 3}}
      - when: {neighbours: "yes"}
        neighbours:
          - {target: neighbours, workload: java-heap, params: {heap: 320g, threads: 8}}
    scales:
      quick:
        matrix: {tiles: [1]}
        overrides:
          - when: {neighbours: "yes"}
            neighbours:
              - {target: neighbours, workload: java-heap, params: {heap: 64m, threads: 1, ramp_time: 0}}

figures:
  - title: Score against the number of tiles
    chart: scaling
    metric: score
    x: tiles
  - title: What the neighbours cost
    chart: ratio
    metric: score
    by: neighbours
    baseline: "no"
    published: [memory-mode-2020/vmmark]

claims:
  - text: On Balanced, neighbours cost less than 5% at 3 tiles (published as 2%, with noise of 3%)
    metric: score
    by: neighbours
    baseline: "no"
    where: {bios_profile: balanced, tiles: 3}
    overhead_under_percent: 5
  - text: On Bandwidth Optimized they cost more than 8% (published as nearly 11%)
    metric: score
    by: neighbours
    baseline: "no"
    where: {bios_profile: bandwidth-optimized, tiles: 3}
    ratio_below: 0.92
