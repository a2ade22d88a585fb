import { BAR_CHARTS } from "./bars";
import { CURVE_CHARTS } from "./curves";
import { TimelineChart } from "./timeline/timeline";
import type { Charts } from "./types";

export const ALL_CHARTS: Charts = { ...BAR_CHARTS, ...CURVE_CHARTS, timeline: TimelineChart };
