import { Box, Skeleton, useComputedColorScheme } from "@mantine/core";
import { useElementSize } from "@mantine/hooks";
import type { Config } from "plotly.js";
import { useEffect, useMemo, useRef, useState } from "react";
import { chunk } from "@/api/chunks";
import { Callout } from "@/components/ui/callout";
import { useOnPaper } from "@/components/ui/paper";
import { type Draw, forPlotly, INKS } from "./figure";

export const loadPlotly = chunk(async () => (await import("plotly.js-cartesian-dist-min")).default);

const CONFIG: Partial<Config> & { showSendToCloud: boolean } = {
  showSendToCloud: false, // else Plotly offers to upload the data
  displaylogo: false,
  showTips: false,
  modeBarButtons: [["resetScale2d", "toImage"]],
  toImageButtonOptions: { filename: "pmemdash", scale: 2 },
};

/** In a report a mark still tells its value, but there is nothing to open, and no finer data to zoom to. */
const STILL = { ...CONFIG, displayModeBar: false, doubleClick: false } as const;
/** The pixels of a printed page that a chart may fill, so that its heading fits too. A taller one is scaled down. */
const PAGE_HEIGHT = 800;

const MARKING = { dragmode: "select", selectdirection: "h" } as const;

/** A place on an axis of dates, such as `2024-03-20 12:00`, as milliseconds. It is read as UTC. */
const timeOf = (text: string) => Date.parse(text.includes(":") ? `${text.replace(" ", "T")}Z` : text);

/** Undefined for a change that leaves the x axes alone. Plotly reports a reset as a whole range or as autorange. */
function zoomOf(change: object): [number, number] | null | undefined {
  const find = (pattern: RegExp): unknown => Object.entries(change).find(([key]) => pattern.test(key))?.[1];
  const [from, to] = [find(/^xaxis\d*\.range\[0]$/), find(/^xaxis\d*\.range\[1]$/)];
  if (typeof from === "number" && typeof to === "number") return [from, to];
  if (typeof from === "string" && typeof to === "string") return [timeOf(from), timeOf(to)];
  return find(/^xaxis\d*\.(autorange|range)$/) ? null : undefined;
}

interface Props {
  /** What the chart shows, for screen readers. */
  name: string;
  /** Keep it stable with useCallback: a new one draws again. */
  draw: Draw;
  /** Receives the `customdata` of the point that was clicked. */
  onPick?: (customdata: string) => void;
  /** When given, dragging marks a span of the x axis instead of zooming. */
  onDrag?: (from: number, to: number) => void;
  /** Receives the span of the x axis that the reader zoomed to, or null when they zoomed out again. */
  onZoom?: (range: [from: number, to: number] | null) => void;
}

/** The only way to Plotly. It loads it, applies the theme and keeps users' text as text. */
export function Plot({ name, draw, onPick, onDrag, onZoom }: Props) {
  const ink = INKS[useComputedColorScheme("light", { getInitialValueInEffect: false })];
  const { ref: frame, width } = useElementSize<HTMLDivElement>();
  const canvas = useRef<HTMLDivElement>(null);
  const drawnHeight = useRef<number>(undefined);
  const pick = useRef(onPick);
  const drag = useRef(onDrag);
  const zoom = useRef(onZoom);
  const onPaper = useOnPaper();
  const marking = onDrag !== undefined;
  const [state, setState] = useState<"loading" | "drawn" | "failed">("loading");
  const figure = useMemo(() => forPlotly(draw({ ink, width }), ink, width), [draw, ink, width]);

  useEffect(() => {
    pick.current = onPick;
    drag.current = onDrag;
    zoom.current = onZoom;
  });
  useEffect(() => {
    let current = true;
    async function render() {
      const Plotly = await loadPlotly();
      if (!current || !canvas.current) return;
      const layout = marking ? { ...figure.layout, ...MARKING, selections: [] } : figure.layout;
      // After a change of height, `react` leaves the legend and the notes where they were.
      const drawer = drawnHeight.current === layout.height ? Plotly.react : Plotly.newPlot;
      drawnHeight.current = layout.height;
      const plot = await drawer(
        canvas.current,
        figure.data,
        onPaper ? { ...layout, dragmode: false } : layout,
        onPaper ? STILL : CONFIG,
      );
      if (!current) return;
      if (onPaper) return setState("drawn");
      plot.removeAllListeners("plotly_click");
      plot.on("plotly_click", ({ points: [point] }) => point?.customdata && pick.current?.(String(point.customdata)));
      plot.removeAllListeners("plotly_selected");
      plot.on("plotly_selected", (selection) => {
        const ends = selection?.range?.x;
        if (ends) drag.current?.(Math.min(...ends), Math.max(...ends));
      });
      plot.removeAllListeners("plotly_relayout");
      plot.on("plotly_relayout", (change) => {
        const range = zoomOf(change);
        if (range !== undefined) zoom.current?.(range);
      });
      setState("drawn");
    }
    if (figure.layout.width) render().catch(() => current && setState("failed"));
    return () => {
      current = false;
    };
  }, [figure, marking, onPaper]);
  useEffect(() => {
    const element = canvas.current;
    return () => {
      if (element?.hasChildNodes()) void loadPlotly().then((Plotly) => Plotly.purge(element));
    };
  }, []);

  return (
    <Box
      ref={frame}
      component="figure"
      aria-label={name}
      m={0}
      pos="relative"
      h={figure.layout.height}
      style={{ "--fit": Math.min(PAGE_HEIGHT / (figure.layout.height ?? 1), 1) }}
    >
      {state === "loading" && <Skeleton h="100%" role="status" aria-label="Loading" />}
      {state === "failed" && <Callout tone="error">The chart could not be drawn. Reload the page.</Callout>}
      <Box ref={canvas} pos="absolute" top={0} left={0} hidden={state === "failed"} />
    </Box>
  );
}
