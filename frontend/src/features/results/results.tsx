import { Anchor, Group, NativeSelect, SegmentedControl, Text } from "@mantine/core";
import { useState } from "react";
import type { Schemas } from "@/api/types";
import { Callout, Findings } from "@/components/ui/callout";
import { DataTable } from "@/components/ui/data-table";
import { LabelList } from "@/components/ui/labels";
import { Section } from "@/components/ui/page";
import { Aside, Quantity } from "@/components/ui/values";
import { beyond, joinPair } from "@/lib/labels";
import { formatDuration } from "@/lib/time";
import { LAYER_NOTES, metricPlace, metricTitle, trialName } from "./metrics";
import { fileUrl } from "./raw-files";

type Run = Schemas["RunDetail"];
type Measurement = Schemas["MeasurementOut"];

const sourceOf = (row: Measurement) => row.labels.source ?? "other";

function Trial({ run, trial }: { run: Run; trial: Schemas["TrialOut"] }) {
  const [wanted, setSource] = useState(run.workload);
  const all = run.measurements.filter((row) => row.trial === trial.key);
  const sources = [...new Set(all.map(sourceOf))];
  const source = sources.find((one) => one === wanted) ?? sources[0] ?? "";
  const rows = all
    .filter((row) => sourceOf(row) === source)
    .sort(
      (a, b) =>
        Number(a.layer !== "whole") - Number(b.layer !== "whole") || metricPlace(a.metric) - metricPlace(b.metric),
    );
  const partOf = (row: Measurement) => beyond(row.labels, { ...trial.labels, source });
  const fileNames = new Map(run.artifacts.map((file) => [file.id, file.name]));
  return (
    <>
      {trial.invalid_reason && (
        <Callout tone="error" title="This trial is not valid, and is in no comparison">
          {trial.invalid_reason}
        </Callout>
      )}
      {trial.excluded_reason && (
        <Callout tone="warning" title="Excluded from comparisons">
          {trial.excluded_reason}
        </Callout>
      )}
      <Findings
        findings={trial.findings.filter((one) => !run.findings.some((shown) => shown.message === one.message))}
      />
      <Group justify="space-between">
        {sources.length > 1 && (
          <SegmentedControl aria-label="Measured by" size="xs" data={sources} value={source} onChange={setSource} />
        )}
        <Aside>
          Measured by {source}
          {trial.window &&
            trial.window.clock !== "sample" &&
            `, in a window of ${formatDuration(trial.window.end - trial.window.start)}`}
        </Aside>
      </Group>
      <DataTable
        key={source}
        name="measurements"
        rows={rows}
        pageSize={10}
        searchText={(row) =>
          [metricTitle(run, row.metric), row.metric, ...Object.entries(partOf(row)).map(joinPair)].join(" ")
        }
        columns={[
          { title: "Metric", cell: (row) => metricTitle(run, row.metric) },
          {
            title: "Value",
            numeric: true,
            cell: (row) => (
              <Text span fw={600}>
                <Quantity of={row} unit={row.unit} />
              </Text>
            ),
          },
          {
            title: "Of",
            minWidth: 130,
            cell: (row) => (
              <Group gap={6}>
                <LabelList labels={partOf(row)} />
                {row.layer !== "whole" && <Aside>{LAYER_NOTES[row.layer]}</Aside>}
              </Group>
            ),
          },
          {
            title: "From",
            wide: true,
            cell: ({ artifact_id }) =>
              artifact_id && (
                <Anchor size="xs" href={fileUrl(artifact_id, true)} target="_blank">
                  {fileNames.get(artifact_id)}
                </Anchor>
              ),
          },
        ]}
      />
      {rows.some((row) => row.bound || row.approximate) && (
        <Aside>
          &lt; and &gt; mark a bound: the tool could not tell the value more exactly. ≈ marks an approximate value.
        </Aside>
      )}
    </>
  );
}

export function Results({ run }: { run: Run }) {
  const [place, setPlace] = useState(0);
  const trial = run.trials[place] ?? run.trials[0];
  const { headline } = run;
  const names = run.trials.map((one, index) => ({ value: String(index), label: trialName(run, one, index) }));
  return (
    <Section
      title="Results"
      about={run.status !== "succeeded" && "This run has not succeeded, so these figures are in no comparison."}
    >
      {headline && (
        <div>
          <Text fz={30} fw={650} lh={1.15} lts="-0.02em">
            <Quantity of={headline} unit={headline.unit} />
          </Text>
          <Aside>{headline.title}</Aside>
        </div>
      )}
      {names.length > 1 && (
        <NativeSelect
          aria-label="Trial"
          maw={560}
          data={names}
          value={place}
          onChange={(event) => setPlace(Number(event.target.value))}
        />
      )}
      {trial && <Trial run={run} trial={trial} />}
    </Section>
  );
}
