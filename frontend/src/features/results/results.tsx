import { Anchor, Group, SegmentedControl, Text, Title } from "@mantine/core";
import { useState } from "react";
import type { Schemas } from "@/api/types";
import { Callout } from "@/components/ui/callout";
import { DataTable } from "@/components/ui/data-table";
import { LabelList } from "@/components/ui/labels";
import { Section } from "@/components/ui/page";
import { Aside, Quantity } from "@/components/ui/values";
import { Findings } from "@/features/findings/findings";
import { beyond, joinPair } from "@/lib/labels";
import { count, formatNumber } from "@/lib/numbers";
import { formatDuration } from "@/lib/time";
import { Exclusion } from "./exclusion";
import { fileUrl } from "./file-url";
import { isOfHost, LAYER_NOTES, metricPlace, metricTitle, sourceName } from "./metrics";
import { TrialTable } from "./trial-table";

type Run = Schemas["RunDetail"];
type Measurement = Schemas["MeasurementOut"];

const sourceOf = (row: Measurement) => row.labels.source ?? "other";

function windowNote(run: Run, { window, user_window }: Schemas["TrialOut"]): string {
  if (!window) return "";
  const length = window.end - window.start;
  const span = window.clock === "sample" ? count(length, "sample") : formatDuration(length);
  if (!user_window && !run.window) return `, in a window of ${span}`;
  return `. A window of ${span} was set: means of samples follow it, a benchmark’s own figures do not.`;
}

/** HammerDB's users know its rates by the minute, as NOPM and TPM. */
function PerMinute({ row }: { row: Measurement }) {
  if (sourceOf(row) !== "hammerdb" || row.unit !== "1/s") return null;
  return <Aside>{formatNumber(row.value * 60, row.bound)} a minute</Aside>;
}

function Trial({ run, trial }: { run: Run; trial: Schemas["TrialOut"] }) {
  const [wanted, setSource] = useState(run.workload);
  const all = run.measurements.filter((row) => row.trial === trial.key);
  const sources = [...new Set(all.map(sourceOf))].sort((a, b) => Number(isOfHost(a)) - Number(isOfHost(b)));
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
        subject={{ run: run.id }}
      />
      <Group justify="space-between">
        {sources.length > 1 && (
          <SegmentedControl
            aria-label="Measured by"
            size="xs"
            style={{ flexWrap: "wrap" }}
            data={sources.map((value) => ({ value, label: sourceName(value) }))}
            value={source}
            onChange={setSource}
          />
        )}
        <Aside>
          Measured by {isOfHost(source) ? `${source} on the host, not in the guest` : source}
          {windowNote(run, trial)}
        </Aside>
        <Exclusion trial={trial} name="this trial" />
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
              <>
                <Text span fw={600}>
                  <Quantity of={row} unit={row.unit} />
                </Text>
                <PerMinute row={row} />
              </>
            ),
          },
          rows.some((row) => row.layer !== "whole" || Object.keys(partOf(row)).length) && {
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
      {run.trials.length > 1 && (
        <>
          <TrialTable run={run} chosen={place} onChoose={setPlace} />
          <Title order={3}>Trial {place + 1}</Title>
        </>
      )}
      {trial && <Trial run={run} trial={trial} />}
    </Section>
  );
}
