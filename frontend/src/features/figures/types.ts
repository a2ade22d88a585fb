import type { ComponentType } from "react";
import type { Schemas } from "@/api/types";
import type { TimelineView } from "./timeline/view";

export type ChartName = NonNullable<Schemas["FigureSpec"]["chart"]>;

/** What a click on a mark opens: the trials of one or more sides. */
export interface Opened {
  title: string;
  metric: Schemas["Metric"];
  sides: Schemas["Side"][];
}

/**
 * A chart type renders its charts, legend and table. The frame adds the sentence, the caveats and the exports.
 * An exported image holds every `Plot` and `Caption`. A compact figure hides every `DataTable`.
 */
export interface ChartProps {
  data: Schemas["FigureData"];
  request: Schemas["FigureRequest"];
  onOpen: (opened: Opened) => void;
  compact?: boolean;
  /** Whether values are drawn relative to their baseline. */
  normalised?: boolean;
  onNormalise?: (normalised: boolean) => void;
  view: TimelineView;
  onView: (view: TimelineView) => void;
}

export type Charts = Record<ChartName, ComponentType<ChartProps>>;
