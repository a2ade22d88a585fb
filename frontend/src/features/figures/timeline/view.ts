/** How a reader looks at a timeline, and how a URL holds that. */
import type { Search } from "@/lib/search";
import type { Span } from "../curves/series-figure";

export interface TimelineView {
  /** In seconds from the start of the migration. */
  zoom?: Span;
  /** The name of the side whose phases are shaded. */
  focus?: string;
  /** The keys of the migrations to draw. */
  picks?: string[];
}

type TimelineSearch = Search<"from" | "to" | "focus", "picks">;

export function timelineViewOf({ from, to, focus, picks }: TimelineSearch): TimelineView {
  const zoom: Span = [Number(from), Number(to)];
  return { zoom: zoom.every(Number.isFinite) && zoom[0] < zoom[1] ? zoom : undefined, focus, picks };
}

export function timelineSearch({ zoom, focus, picks }: TimelineView = {}): TimelineSearch {
  const [from, to] = zoom?.map((end) => String(Number(end.toFixed(3)))) ?? [];
  return { from, to, focus, picks };
}
