import { Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { ErrorCallout } from "@/components/ui/callout";
import { type Column, DataTable } from "@/components/ui/data-table";
import { useOnPaper } from "@/components/ui/paper";
import { Quantity } from "@/components/ui/values";
import { MISSING } from "@/lib/numbers";
import { figureDataQuery } from "../queries";
import type { ChartProps } from "../types";
import { extent } from "./axes";
import { type Line, lineColumn, runsColumn, useRunOpener, withKeys } from "./lines";
import { withLooks } from "./looks";
import { Panels } from "./panels";
import { overlayFigure, secondsText, type Span } from "./series-figure";
import { grouped } from "./spots";
import { ZoomForm } from "./zoom-form";

/** A zoom belongs to the request that it was made in. */
export const SeriesChart = (props: ChartProps) => <Overlay key={JSON.stringify(props.request)} {...props} />;

const statistic = (title: string, field: "mean" | "low" | "high"): Column<Line> => ({
  title,
  numeric: true,
  cell: ({ [field]: value, metric }) => (value === null ? MISSING : <Quantity of={{ value }} unit={metric.unit} />),
});

function Overlay({ data, request, compact }: ChartProps) {
  const [zoom, setZoom] = useState<Span | null>(null);
  const onPaper = useOnPaper();
  const zoomed = { ...request, zoom: { ...request.zoom, start: zoom?.[0], end: zoom?.[1] } };
  const finer = useQuery({ ...figureDataQuery(zoomed), enabled: zoom !== null });
  const whole = useMemo(() => withKeys(data.lines), [data]);
  const shown = useMemo(() => (zoom && finer.data ? withKeys(finer.data.lines) : whole), [zoom, finer.data, whole]);
  const span = useMemo((): Span => {
    const [start, end] = extent([0, ...whole.flatMap((line) => [line.x[0] ?? 0, line.x.at(-1) ?? 0])]);
    return zoom ?? [start, end || 1];
  }, [zoom, whole]);
  const charts = useMemo(() => {
    const samples = new Map(shown.map(({ key, x, y }) => [key, { x, y }]));
    // Looks come from all the lines, so that a run keeps its own in every chart and at every zoom.
    const named = withLooks([...new Map(whole.map((line) => [line.name, line])).values()]);
    const looks = new Map(named.map(({ name, look }) => [name, look]));
    return grouped(whole, (line) => line.metric.name).flatMap(([, own]) => {
      const lines = withLooks(own).map((line) => ({
        ...line,
        ...(samples.get(line.key) ?? { x: [], y: [] }),
        look: looks.get(line.name) ?? line.look,
      }));
      return own[0] ? [{ title: own[0].metric.title, draw: overlayFigure(lines, own[0].metric, span) }] : [];
    });
  }, [whole, shown, span]);
  const hasRamp = whole.some((line) => line.ramp_up_s);
  const legend = [
    "Line: one trial.",
    hasRamp && "Shaded: ramp-up, which the table leaves out.",
    shown.some((line) => line.downsampled) ? "Samples are thinned out; zoom in for more." : "Every sample is drawn.",
    "Drag to zoom, and click a line for its run.",
  ];
  return (
    <Stack>
      {!onPaper && (!compact || zoom) && (
        <ZoomForm span={span} isZoomed={zoom !== null} isBusy={finer.isFetching} onZoom={setZoom} />
      )}
      <ErrorCallout error={finer.error} />
      <Panels
        name="Series chart"
        stacked
        charts={charts}
        onPick={useRunOpener(whole)}
        onZoom={setZoom}
        legend={legend.filter(Boolean).join(" ")}
      />
      <DataTable
        name="series"
        rows={whole}
        pageSize={24}
        searchText={(line) => `${line.name} ${line.metric.title}`}
        columns={[
          lineColumn("Series"),
          charts.length > 1 && { title: "Metric", cell: (line) => line.metric.title },
          statistic("Mean", "mean"),
          statistic("Lowest", "low"),
          statistic("Highest", "high"),
          hasRamp && {
            title: "Ramp-up",
            numeric: true,
            cell: (line) => (line.ramp_up_s === null ? MISSING : secondsText(line.ramp_up_s)),
          },
          runsColumn,
        ]}
      />
    </Stack>
  );
}
