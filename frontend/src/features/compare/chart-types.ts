import type { ChartName } from "@/features/figures/types";

export const FIELDS = ["metric", "second_metric", "by", "baseline", "best_of", "budget", "x", "y"] as const;
export type Field = (typeof FIELDS)[number];

interface ChartType {
  name: string;
  about: string;
  /** The controls that it uses, beside the filters that all share. */
  fields: Field[];
}

const COMPARISON: Field[] = ["metric", "by", "baseline", "best_of", "budget"];

export const CHART_TYPES: Record<ChartName, ChartType> = {
  ratio: { name: "Ratio", about: "Each side against the baseline, with its interval", fields: COMPARISON },
  values: { name: "Values", about: "Absolute or normalised bars", fields: COMPARISON },
  breakdown: { name: "Breakdown", about: "IOPS by role and direction", fields: ["by", "baseline", "best_of"] },
  latency: { name: "Latency", about: "Mean, percentiles and distribution", fields: ["by", "baseline"] },
  two_metrics: {
    name: "Two metrics",
    about: "Such as throughput with CPU",
    fields: ["metric", "second_metric", "by", "baseline"],
  },
  scaling: { name: "Scaling", about: "A metric against a numeric label", fields: ["metric", "x"] },
  sweep: { name: "Sweep", about: "A heat map of two numeric labels", fields: ["metric", "second_metric", "x", "y"] },
  series: { name: "Series", about: "Runs overlaid on elapsed time", fields: ["metric", "second_metric"] },
  timeline: { name: "Timeline", about: "Throughput through a live migration", fields: ["by", "baseline"] },
};

export const chartType = (name: string | undefined) => Object.entries(CHART_TYPES).find(([key]) => key === name)?.[1];
