import { List, Stack } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { Callout, Message } from "@/components/ui/callout";
import { DataTable } from "@/components/ui/data-table";
import { Folded } from "@/components/ui/page";
import { Aside } from "@/components/ui/values";
import { Findings } from "@/features/findings/findings";
import { Footprint } from "@/features/launch/footprint";
import { count } from "@/lib/numbers";
import { flags, shellCommand } from "@/lib/shell";
import { formatDuration } from "@/lib/time";
import { listed } from "@/lib/words";
import { Omissions } from "./omissions";

type Preview = Schemas["PlanPreview"];

export function previewSentence({ runs, most_runs, cases, expected_s, longest_s, manual_steps }: Preview): string {
  if (!runs) return "These hosts can run none of its cases.";
  const steps = manual_steps.length ? `, plus ${count(manual_steps.length, "manual step")}` : "";
  const more = ` If the intervals stay wide, up to ${count(most_runs, "run")} and ${formatDuration(longest_s)}.`;
  return `${count(runs, "run")} of ${count(cases.length, "case")} in about ${formatDuration(expected_s)}${steps}.${most_runs > runs ? more : ""}`;
}

export const applyCommand = ({ built_in, study, bindings = {}, scale = "full" }: Schemas["ApplyIn"]) =>
  shellCommand([
    ["pmemdash", "study", "apply", built_in ?? "plan.yaml", "--study", study || "STUDY"],
    ...flags(
      "--bind",
      Object.entries(bindings).map((pair) => pair.join("=")),
    ),
    ["--scale", scale, "--wait"],
  ]);

function Cases({ cases }: Pick<Preview, "cases">) {
  return (
    <DataTable
      name="cases"
      rows={cases}
      pageSize={10}
      searchText={(one) => `${one.experiment} ${one.name}`}
      columns={[
        {
          title: "Case",
          cell: (one) => (
            <>
              {one.name || one.experiment}
              <Aside>
                {listed(
                  one.name && one.experiment,
                  `${one.workload} on ${one.targets.join(", ")}`,
                  one.at_knee_of && `at the knee of ${one.at_knee_of}`,
                )}
              </Aside>
            </>
          ),
        },
        {
          title: "Trials",
          numeric: true,
          cell: ({ trials, most_trials }) => (most_trials > trials ? `${trials} to ${most_trials}` : trials),
        },
        { title: "Each", numeric: true, cell: (one) => formatDuration(one.run_s) },
      ]}
    />
  );
}

export function PlanPreview({ preview }: { preview: Preview }) {
  const { cases, manual_steps, left_out, missing_figures, missing_claims, footprint, creates } = preview;
  return (
    <Stack>
      <Findings findings={preview.findings} />
      {manual_steps.length > 0 && (
        <Callout tone="info" title="It waits for you at these steps">
          <List type="ordered" listStyleType="decimal" spacing={4}>
            {manual_steps.map((step, place) => (
              <List.Item key={place}>
                <Message>{step}</Message>
              </List.Item>
            ))}
          </List>
        </Callout>
      )}
      <Omissions
        open
        title={`${count(missing_figures.length, "figure")} that these hosts cannot fully supply`}
        items={missing_figures}
      />
      <Omissions
        title={`${count(missing_claims.length, "claim")} that these hosts cannot fully check`}
        items={missing_claims}
      />
      <Omissions open={!cases.length} title={`${count(left_out.length, "case")} left out`} items={left_out} />
      {cases.length > 0 && (
        <>
          <Folded title="All that will be written or created" open>
            {footprint.length > 0 && <Footprint items={footprint} />}
            <Aside>{creates.join(" ")}</Aside>
          </Folded>
          <Folded title={`${count(cases.length, "case")} to run`}>
            <Cases cases={cases} />
          </Folded>
        </>
      )}
    </Stack>
  );
}
