import type { Schemas } from "@/api/types";
import { beyond, joinPair, sortedLabels } from "@/lib/labels";

const LEADING = [
  "throughput",
  "iops",
  "bandwidth",
  "latency_mean",
  "latency_p95",
  "latency_p99",
  "total_latency_p99",
  "cpu_busy",
];

/** The metrics that people look for come first. */
export const metricPlace = (metric: string) => (LEADING.includes(metric) ? LEADING.indexOf(metric) : LEADING.length);

/** A counter that the catalogue lacks goes by its own name. */
export const metricTitle = (run: Schemas["RunDetail"], metric: string) => run.metrics[metric]?.title ?? metric;

/** Whether a collector watched the hypervisor's host, and so more than the guest. */
export const isOfHost = (source = "") => source.startsWith("host-") || source === "esxtop" || source === "vsphere";

export const sourceName = (source?: string) => (isOfHost(source) ? `Host: ${source?.replace(/^host-/, "")}` : source);

export const LAYER_NOTES = {
  whole: "",
  slice: "part of another row",
  stacked: "repeats other rows",
  total: "total of other rows",
};

export function trialName(run: Schemas["RunDetail"], trial: Schemas["TrialOut"], place: number): string {
  return [
    `Trial ${place + 1} of ${run.trials.length}`,
    ...sortedLabels(beyond(trial.labels, run.labels)).map(joinPair),
    ...(trial.invalid_reason ? ["not valid"] : trial.excluded_reason ? ["excluded"] : []),
  ].join(" · ");
}
