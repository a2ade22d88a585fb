import { Button, Group, NativeSelect, Stack, Text } from "@mantine/core";
import { useMemo, useRef } from "react";
import type { Schemas } from "@/api/types";
import { Caption } from "@/components/charts/caption";
import { Plot } from "@/components/charts/plot";
import { Sentence } from "@/components/charts/sentence";
import { Callout, Message } from "@/components/ui/callout";
import { Card } from "@/components/ui/page";
import { CopyLink, ExportMenu } from "@/features/figures/export-menu";
import { hasRatios, historyFigure } from "./history-figure";
import { pointKey } from "./point-traces";
import { fetchPointsCsv } from "./queries";
import { Undated } from "./undated";
import { type HistoryView, partPairs, zoomIn } from "./view";
import { footnotes, warningsOf } from "./words";

type History = Schemas["HistoryOut"];

interface Props {
  history: History;
  view: HistoryView;
  onView: (change: HistoryView) => void;
  onOpen: (point: Schemas["HistoryPoint"]) => void;
  /** The answer for another metric is on its way. */
  outdated: boolean;
}

const lineKey = ({ source, part }: Pick<History, "source" | "part">) => JSON.stringify([source, partPairs(part)]);

function Choices({ history, view, onView }: Pick<Props, "history" | "view" | "onView">) {
  const { metric, metrics, lines } = history;
  return (
    <Group gap="xs">
      <NativeSelect
        aria-label="Metric"
        size="xs"
        data={metrics.map(({ name, title }) => ({ value: name, label: title }))}
        value={view.metric ?? metric.name}
        onChange={(event) => onView({ metric: event.target.value, source: undefined, part: undefined })}
      />
      {lines.length > 1 && (
        <NativeSelect
          aria-label="Measured by"
          size="xs"
          data={lines.map((line) => ({ value: lineKey(line), label: line.name }))}
          value={lineKey(history)}
          onChange={(event) => {
            const line = lines[event.target.selectedIndex];
            if (line) onView({ metric: metric.name, source: line.source, part: partPairs(line.part) });
          }}
        />
      )}
    </Group>
  );
}

function legendOf(history: History): string {
  const { points, baseline, changes, marks, notes } = history;
  return [
    "A dot is the mean of one batch’s trials, with ± 1 SD. The axis need not start at zero, and times are in UTC.",
    points.some((point) => point.band) && "Noise alone puts 95% of points in the shaded band.",
    baseline !== null && "The level dashed line is the baseline.",
    points.some((point) => point.bound) && "A hollow triangle is a bound, and points to where the true value lies.",
    points.some((point) => point.in_progress) && "A hollow dot’s batch is still running.",
    hasRatios(history) && "Ratios are to the native point nearest in time, with 95% intervals where trials allow.",
    changes.length > 0 && "▼ is a change point.",
    marks.length > 0 && "◆ is a new hypervisor build, kernel or BIOS.",
    notes.length > 0 && "■ is a note.",
    "Click a dot for its runs. Drag to zoom.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** The answer in a sentence, and its chart. */
export function HistoryCard({ history, view, onView, onOpen, outdated }: Props) {
  const { points, metric, sentence } = history;
  const { from, to } = view;
  const charts = useRef<HTMLDivElement>(null);
  const draw = useMemo(
    () => history.points.length > 0 && historyFigure(history, zoomIn({ from, to })),
    [history, from, to],
  );
  const title = `${metric.title} over time: ${history.name}`;
  const warnings = warningsOf(history);
  function zoomTo(span: [number, number] | null) {
    const [start, end] = span?.map((time) => new Date(time).toISOString()) ?? [];
    onView({ from: start, to: end });
  }
  function open(key: string) {
    const point = points.find((one) => pointKey(one) === key);
    if (point) onOpen(point);
  }
  return (
    <Card>
      <Group justify="space-between" gap="xs">
        <Choices history={history} view={view} onView={onView} />
        <Group gap="xs">
          {zoomIn(view) && (
            <Button variant="default" size="xs" onClick={() => zoomTo(null)}>
              Show all dates
            </Button>
          )}
          <CopyLink link={location.href} />
          {points.length > 0 && (
            <ExportMenu
              fetchCsv={() => fetchPointsCsv(history.case_id, view)}
              words={{ title, sentence, warnings, notes: footnotes(history) }}
              charts={charts}
              disabled={outdated}
            />
          )}
        </Group>
      </Group>
      <Sentence>{sentence}</Sentence>
      {history.native_sentence && (
        <Text maw="62em">
          <Message>{history.native_sentence}</Message>
        </Text>
      )}
      {warnings.length > 0 && (
        <Callout tone="warning">{warnings.join(" ")} The table of points shows which, and their runs say why.</Callout>
      )}
      {draw && (
        <Stack ref={charts} gap="xs">
          <Plot name={title} draw={draw} onPick={open} onZoom={zoomTo} />
          <Caption>{legendOf(history)}</Caption>
        </Stack>
      )}
      <Undated trials={history.undated} />
    </Card>
  );
}
