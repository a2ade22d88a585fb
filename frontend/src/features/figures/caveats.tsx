import { Group } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { Message } from "@/components/ui/callout";
import { DataTable } from "@/components/ui/data-table";
import { useOnPaper } from "@/components/ui/paper";
import { Aside } from "@/components/ui/values";
import { Environments } from "@/features/findings/environments";
import { TakeBack } from "@/features/results/exclusion";
import { RunLink } from "@/features/runs/run-link";
import { SideName, SideValue } from "./bars/cell-table";
import { describeDifference, rowsOf } from "@/features/compare/cells";
import { count } from "@/lib/numbers";
import { numbered } from "@/lib/ranges";
import { Part } from "./part";

type Props = { comparison: Schemas["Comparison"] };

const KINDS = {
  follows: "follows from what is compared",
  ignored: "allowed to differ",
  describing: "only describes the runs",
  case: "a case label",
};

// These only number the trials.
const COUNTERS = ["trial", "run", "repeat"];

/** Whether the environment diff already holds a label's two values. */
const isInEnvironment = ({ environments = [] }: Schemas["Comparison"], side: string, label: string) =>
  environments.some(
    (diff) => diff.side === side && [...diff.differences, ...diff.expected].some(({ key }) => key === label),
  );

function Differences({ comparison }: Props) {
  const rows = rowsOf(comparison);
  const found = new Map<string, { what: string; kind: keyof typeof KINDS; cases: Set<string> }>();
  for (const row of rows) {
    const varying = [row.side, row.baseline_side].flatMap((side) =>
      Object.entries(side.varying)
        .filter(([label]) => !COUNTERS.includes(label))
        .map(([label, values]) => ({
          what: `${label} varies within ${side.name}: ${values.map((value) => value || "none").join(", ")}`,
          kind: "describing" as const,
        })),
    );
    const differing = row.differences
      .filter((one) => one.kind !== "describing" || !COUNTERS.includes(one.label))
      .filter((one) => !isInEnvironment(comparison, row.side.name, one.label))
      .map((one) => ({
        what: `${describeDifference(one)} (${row.side.name} against ${row.baseline_side.name})`,
        kind: one.kind,
      }));
    for (const entry of [...differing, ...varying]) {
      const cases = found.get(entry.what)?.cases ?? new Set<string>();
      found.set(entry.what, { ...entry, cases: cases.add(row.name) });
    }
  }
  const caseCount = new Set(rows.map((row) => row.name)).size;
  return (
    found.size > 0 && (
      <Part title="Other differences" about="Any of these may explain part of a ratio.">
        <DataTable
          name="differences"
          rows={[...found.values()]}
          pageSize={10}
          columns={[
            {
              title: "Difference",
              minWidth: 200,
              cell: ({ what, kind }) => (
                <>
                  {what}
                  {kind !== "describing" && <Aside>{KINDS[kind]}</Aside>}
                </>
              ),
            },
            { title: "In", cell: ({ cases }) => (cases.size === caseCount ? "every case" : [...cases].join("; ")) },
          ]}
        />
      </Part>
    )
  );
}

/** Each case once, under the first metric in which it has no partner. */
export function unpairedIn({ comparisons, spec }: Schemas["FigureData"]) {
  // This chart draws them all, and nobody misses a ratio where there is none at all.
  if (spec.chart === "two_metrics" && comparisons.every(({ cells }) => !cells.length)) return [];
  const all = comparisons.flatMap(({ unpaired, metric }) =>
    unpaired.map((one) => ({ ...one, metric, key: JSON.stringify([one.name, one.side.name]) })),
  );
  return all.filter((one) => all.find((first) => first.key === one.key)?.metric === one.metric);
}

function Unpaired({ data }: { data: Schemas["FigureData"] }) {
  const unpaired = unpairedIn(data);
  return (
    unpaired.length > 0 && (
      <Part title="Cases with no partner" about="They were measured on one side only, so they have no ratio.">
        <DataTable
          name="cases with no partner"
          rows={unpaired}
          pageSize={10}
          searchText={(one) => one.sentence}
          columns={[
            {
              title: "Side",
              minWidth: 100,
              cell: (one) => (
                <>
                  <SideName side={one.side} />
                  <Aside>{one.name}</Aside>
                </>
              ),
            },
            {
              title: "Value",
              numeric: true,
              cell: (one) => (
                <>
                  <SideValue side={one.side} unit={one.metric.unit} />
                  {data.comparisons.length > 1 && <Aside>{one.metric.title}</Aside>}
                </>
              ),
            },
            { title: "Why", minWidth: 220, cell: (one) => <Message>{one.sentence}</Message> },
            {
              title: "Runs",
              cell: (one) => (
                <Group gap="0 12px">
                  {[...new Set(one.side.trials.map((trial) => trial.run_number))].map((number) => (
                    <RunLink key={number} number={number} />
                  ))}
                </Group>
              ),
            },
          ]}
        />
      </Part>
    )
  );
}

/** A line for each reason. On paper, a row for each trial would fill pages. */
function Reasons({ left_out }: Pick<Schemas["FigureData"], "left_out">) {
  return [...new Set(left_out.map((one) => one.reason))].map((reason) => {
    const own = left_out.filter((one) => one.reason === reason);
    const runs = [...new Set(own.map((one) => one.run_number))].sort((one, other) => one - other);
    const trials = own.filter((one) => one.trial_id).length;
    return (
      <Aside key={reason}>
        {numbered("Run", runs)}
        {trials > 0 && `, ${count(trials, "trial")}`}: <Message>{reason}</Message>
      </Aside>
    );
  });
}

export function LeftOut({ left_out }: Pick<Schemas["FigureData"], "left_out">) {
  if (useOnPaper() && left_out.length > 0) {
    return (
      <Part title="Left out of this figure">
        <Reasons left_out={left_out} />
      </Part>
    );
  }
  return (
    left_out.length > 0 && (
      <Part title="Left out" about="These runs and trials are not in this figure.">
        <DataTable
          name="trials that were left out"
          rows={left_out}
          pageSize={10}
          searchText={(one) => `${one.run_number} ${one.reason}`}
          columns={[
            { title: "Run", width: 100, cell: (one) => <RunLink number={one.run_number} /> },
            { title: "Why", cell: (one) => <Message>{one.reason}</Message> },
            {
              title: "Take back",
              header: null,
              numeric: true,
              cell: ({ code, trial_id, run_number }) =>
                code === "excluded" &&
                trial_id && <TakeBack trial={trial_id} name={`the trial of run ${run_number}`} />,
            },
          ]}
        />
      </Part>
    )
  );
}

/** All that a reader should know before quoting a comparison, beside its findings. */
export function Caveats({ data }: { data: Schemas["FigureData"] }) {
  const [comparison] = data.comparisons;
  return (
    <>
      <Environments diffs={data.environments} />
      <Unpaired data={data} />
      {comparison && <Differences comparison={comparison} />}
      <LeftOut left_out={data.left_out} />
    </>
  );
}
