import { SimpleGrid, Stack } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { CodeBlock } from "@/components/ui/code-block";
import { TextLink } from "@/components/ui/links";
import { Section } from "@/components/ui/page";
import { Facts } from "@/components/ui/values";
import { formatDay, formatDuration, formatMoment } from "@/lib/time";
import { EditDate } from "./edit-date";
import { HostEnvironment, RunEnvironment } from "./run-environment";
import { RunLabels } from "./run-labels";
import { RunTargets } from "./run-targets";

/** A day with no time is stored as midnight in UTC. */
const formatMeasured = (iso: string) => (Date.parse(iso) % 86_400_000 ? formatMoment(iso) : formatDay(iso));

/** What was run, where and when. */
export function RunSetup({ run }: { run: Schemas["RunDetail"] }) {
  const { started_at, finished_at } = run;
  const params = Object.entries(run.params).filter(([, value]) => value !== null);
  const hosts = new Map(run.targets.flatMap(({ host_environment: host }) => (host ? [[host.host, host]] : [])));
  return (
    <SimpleGrid cols={{ base: 1, md: 2 }} style={{ alignItems: "start" }}>
      <Stack>
        <RunLabels run={run} />
        <RunTargets targets={run.targets} />
        {params.length > 0 && (
          <Section title="Parameters">
            <Facts
              items={params.map(([name, value]) => [
                name,
                String(value).includes("\n") ? <CodeBlock name={name}>{String(value)}</CodeBlock> : String(value),
              ])}
            />
          </Section>
        )}
        {[...hosts].map(([name, host]) => (
          <HostEnvironment key={name} host={host} />
        ))}
      </Stack>
      <Stack>
        <Section title="Record" actions={run.kind === "upload" && <EditDate run={run} />}>
          <Facts
            items={[
              [
                "Measured",
                run.measured_at
                  ? formatMeasured(run.measured_at)
                  : run.trial_count > 0 && "Undated: the files give no date",
              ],
              [run.kind === "upload" ? "Uploaded" : "Launched", formatMoment(run.created_at)],
              ["By", run.created_by],
              [
                "Took",
                run.kind === "launch" &&
                  started_at &&
                  finished_at &&
                  formatDuration((Date.parse(finished_at) - Date.parse(started_at)) / 1000),
              ],
              ["Roles", run.roles.map((rule) => `${rule.device} is ${rule.role}`).join(", ")],
              [
                "Batch",
                <TextLink to="/batches/$batch" params={{ batch: run.batch }}>
                  All runs of this request, and their regression gate
                </TextLink>,
              ],
            ]}
          />
        </Section>
        {run.targets
          .filter((target) => target.part !== "idle")
          .map((target, place) => (
            <RunEnvironment key={place} target={target} />
          ))}
      </Stack>
    </SimpleGrid>
  );
}
