import { MultiSelect, SimpleGrid, Stack, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { api, unwrap } from "@/api/client";
import type { Schemas } from "@/api/types";
import { BETTER } from "@/components/charts/figure";
import { Loaded } from "@/components/ui/loaded";
import { Section } from "@/components/ui/page";
import { Aside } from "@/components/ui/values";
import { isOfHost, metricPlace, metricTitle, sourceName } from "./metrics";
import { seriesName } from "./series-figure";
import { SeriesLines } from "./series-lines";

type Run = Schemas["RunDetail"];

const MOST_LINES = 8;
const FIRST_CHARTS = 4;

/** The series that can share a pair of axes. */
interface Chart {
  key: string;
  title: string;
  metric: string;
  own: boolean;
  ofHost: boolean;
  series: Schemas["SeriesOut"][];
}

function chartsOf(run: Run): Chart[] {
  const charts = new Map<string, Chart>();
  for (const series of run.series) {
    const { metric, labels, unit, clock } = series;
    const key = JSON.stringify([metric, labels.source, unit, clock]);
    const title = [metricTitle(run, metric), sourceName(labels.source)].filter(Boolean).join(" · ");
    const chart = charts.get(key) ?? {
      key,
      title,
      metric,
      own: labels.source === run.workload,
      ofHost: isOfHost(labels.source),
      series: [],
    };
    charts.set(key, chart);
    chart.series.push(series);
  }
  const place = (chart: Chart) =>
    metricPlace(chart.metric) - (chart.own ? 100 : chart.metric === "cpu_busy" && run.workload ? 50 : 0);
  return [...charts.values()].sort((one, other) => place(one) - place(other));
}

/** The busiest of the series that stand for themselves. */
function firstLines({ series }: Chart): string[] {
  const wholes = series.filter((one) => one.layer === "whole");
  const ranked = (wholes.length ? wholes : series).toSorted((one, other) => (other.mean ?? 0) - (one.mean ?? 0));
  return ranked.slice(0, MOST_LINES).map((one) => String(one.id));
}

function SeriesChart({ run, chart }: { run: Run; chart: Chart }) {
  const [first] = useState(() => firstLines(chart));
  const [picked, setPicked] = useState(first);
  const id = picked.map(Number).sort((one, other) => one - other);
  const data = useQuery({
    queryKey: ["series", id],
    queryFn: () => unwrap(api.GET("/api/v1/series", { params: { query: { id } } })),
    staleTime: Infinity,
    enabled: id.length > 0,
  });
  const better = BETTER[run.metrics[chart.metric]?.better ?? "neither"];
  return (
    <Stack gap={4} miw={0}>
      <div>
        <Title order={3}>{chart.title}</Title>
        <Aside>{better || "\u00a0"}</Aside>
      </div>
      {id.length > 0 && (
        <Loaded query={data}>{(series) => <SeriesLines name={chart.title} series={series} run={run} />}</Loaded>
      )}
      {chart.series.length > first.length && (
        <MultiSelect
          size="xs"
          aria-label={`Lines of ${chart.title}`}
          placeholder={`${picked.length} of ${chart.series.length} lines`}
          styles={{ inputField: { minWidth: "16ch" } }}
          searchable
          limit={100}
          maxValues={MOST_LINES}
          data={chart.series.map((one) => ({ value: String(one.id), label: seriesName(one) }))}
          value={picked}
          onChange={setPicked}
        />
      )}
    </Stack>
  );
}

function Charts({ run, title, charts }: { run: Run; title: string; charts: Chart[] }) {
  const [picked, setPicked] = useState(() => charts.slice(0, FIRST_CHARTS).map((chart) => chart.key));
  const shown = charts.filter((chart) => picked.includes(chart.key));
  return (
    <Section title={title}>
      {charts.length > FIRST_CHARTS && (
        <MultiSelect
          aria-label="Charts"
          placeholder="Add a chart"
          searchable
          hidePickedOptions
          limit={100}
          data={charts.map((chart) => ({ value: chart.key, label: chart.title }))}
          value={shown.map((chart) => chart.key)}
          onChange={setPicked}
        />
      )}
      <SimpleGrid cols={{ base: 1, md: Math.min(shown.length, 2) }} spacing="xl">
        {/* Parsing again gives the series new ids, and the chart a fresh start. */}
        {shown.map((chart) => (
          <SeriesChart key={chart.series[0]?.id} run={run} chart={chart} />
        ))}
      </SimpleGrid>
    </Section>
  );
}

/** The host's recordings cover all its VMs, so they stand apart from the target's. */
export function SeriesSection({ run }: { run: Run }) {
  const all = useMemo(() => chartsOf(run), [run]);
  return [false, true].map((ofHost) => {
    const charts = all.filter((chart) => chart.ofHost === ofHost);
    const title = ofHost ? "The host over time" : "Over time";
    return charts.length > 0 && <Charts key={title} run={run} title={title} charts={charts} />;
  });
}
