import { Group, Stack } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import type { Schemas } from "@/api/types";
import { Caption } from "@/components/charts/caption";
import { Plot } from "@/components/charts/plot";
import { ErrorCallout } from "@/components/ui/callout";
import { useOnPaper } from "@/components/ui/paper";
import { Status } from "@/components/ui/values";
import type { Span } from "../curves/series-figure";
import { ZoomForm } from "../curves/zoom-form";
import { figureDataQuery } from "../queries";
import { ScaleControl } from "../scale-control";
import type { ChartProps } from "../types";
import { FigureTable, Picks } from "./figure-table";
import { SWITCH_OVER } from "./phases";
import { timelineFigure } from "./timeline-figure";
import { Focus, PhaseButtons } from "./toolbar";

type Data = Schemas["TimelineData"];

export const TimelineChart = (props: ChartProps) =>
  props.data.timeline && <Timeline {...props} whole={props.data.timeline} />;

function legendOf({ sides, panels }: Data, side: Schemas["TimelineSide"] | undefined): string {
  const phases = side?.migration.phases ?? [];
  const isThinned = panels.some((panel) => panel.traces.some((trace) => trace.downsampled));
  return [
    sides.length > 1 && "Each line is one migration.",
    phases.length > 0 && `Shaded: the phases${sides.length > 1 ? ` of ${side?.name}` : ""}.`,
    phases.some((phase) => phase.name === SWITCH_OVER) && "Dotted upright: the switch-over.",
    isThinned ? "Samples are thinned out, and stalls are kept." : "Every sample is drawn.",
    sides.length > 1 ? "Drag to zoom, and click a line for its phases." : "Drag to zoom.",
  ]
    .filter(Boolean)
    .join(" ");
}

function Timeline({ whole, request, compact, view, onView, normalised, onNormalise }: ChartProps & { whole: Data }) {
  const { sides, start, end, live } = whole;
  const onPaper = useOnPaper();
  const [from, to] = view.zoom ?? [];
  // The state of each migration is in the key, so that a new offset or pick never shows the old samples.
  const asked = figureDataQuery({ ...request, zoom: { ...request.zoom, start: from, end: to } });
  const finer = useQuery({
    ...asked,
    queryKey: [...asked.queryKey, sides.map(({ key, migration }) => [key, migration.start, migration.guest_clock])],
    enabled: view.zoom !== undefined,
    placeholderData: keepPreviousData,
  });
  const shown = (view.zoom && !finer.isPlaceholderData && finer.data?.timeline) || whole;
  const named = sides.findIndex((side) => side.name === view.focus);
  const focus = Math.max(named < 0 ? sides.findIndex((side) => side.migration.phases.length > 0) : named, 0);
  const side = sides[focus];
  const span = useMemo((): Span => [from ?? start, to ?? Math.max(end, start + 1)], [from, to, start, end]);
  const isWaiting = live && !sides.some(({ migration }) => migration.start !== null);
  const draw = useMemo(
    () =>
      timelineFigure({
        ...{ sides: shown.sides, panels: compact ? shown.panels.slice(0, 1) : shown.panels, focus, compact },
        range: span,
        normalised: shown.rest !== null && shown.panels[0]?.kind === "throughput",
        title: isWaiting ? "Time before the latest sample" : "Time since the start of the migration",
      }),
    [shown, focus, span, compact, isWaiting],
  );
  const onZoom = (zoom: Span | null) => onView({ ...view, zoom: zoom ?? undefined });
  const onFocus = (name: string) => onView({ ...view, focus: name });
  const hasThroughput = whole.panels.some((panel) => panel.kind === "throughput");
  return (
    <Stack>
      {whole.panels.length > 0 && (
        <>
          {!onPaper && (!compact || view.zoom) && (
            <Group justify="space-between" gap="xs">
              <Group gap="xs">
                {hasThroughput && onNormalise && <ScaleControl normalised={normalised} onChange={onNormalise} />}
                {side && sides.length > 1 && <Focus sides={sides} side={side} onChange={onFocus} />}
                {live && <Status look="busy">Live</Status>}
              </Group>
              <ZoomForm span={span} isZoomed={!!view.zoom} isBusy={finer.isFetching && !live} onZoom={onZoom} />
            </Group>
          )}
          <ErrorCallout error={finer.error} />
          <Plot
            name="Timeline of the migration. The table below has its figures."
            draw={draw}
            onZoom={onZoom}
            onPick={onFocus}
          />
          {!compact && <PhaseButtons phases={side?.migration.phases ?? []} onZoom={onZoom} />}
          <Caption>{legendOf(shown, side)}</Caption>
        </>
      )}
      {!compact && !onPaper && <Picks sides={sides} onChange={(picks) => onView({ ...view, picks })} />}
      {!compact && !isWaiting && <FigureTable sides={sides} request={request} />}
    </Stack>
  );
}
