import type { ComponentType } from "react";
import type { ChartProps } from "../types";
import { LatencyChart } from "./latency";
import { ScalingChart } from "./scaling";
import { SeriesChart } from "./series";
import { SweepChart } from "./sweep";
import { TwoMetricsChart } from "./two-metrics";

/** The charts that draw a figure's curves and lines. Each renders its charts, its legend and its table. */
export const CURVE_CHARTS = {
  latency: LatencyChart,
  two_metrics: TwoMetricsChart,
  scaling: ScalingChart,
  sweep: SweepChart,
  series: SeriesChart,
} satisfies Record<string, ComponentType<ChartProps>>;
