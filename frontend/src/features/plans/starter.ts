/** What the editor holds for a new plan. It runs on any target. */
export const STARTER = {
  text: `version: 1
title: Random reads by block size
slots:
  target: {description: The machine to measure.}
trials: 3

experiments:
  - name: reads
    workload: fio
    target: target
    params: {rw: randread, size: 256m, runtime: 10, ramp_time: 2}
    matrix:
      storage: all
      bs: [4k, 64k]

figures:
  - title: IOPS by storage and block size
    chart: values
    metric: iops
    by: storage
    across: [bs]
`,
};
