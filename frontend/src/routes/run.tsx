import { Group } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useParams } from "@tanstack/react-router";
import type { Schemas } from "@/api/types";
import { FailureCallout } from "@/components/ui/callout";
import { TextLink } from "@/components/ui/links";
import { Loaded } from "@/components/ui/loaded";
import { Page, Section } from "@/components/ui/page";
import { Status } from "@/components/ui/values";
import { AuditLink } from "@/features/audit/audit-link";
import { isInBin, RunInTheBin } from "@/features/bin/in-the-bin";
import { Comments } from "@/features/comments/comments";
import { Findings } from "@/features/findings/findings";
import { Alignment } from "@/features/migrations/alignment";
import { RunTimeline } from "@/features/migrations/run-timeline";
import { RawFiles } from "@/features/results/raw-files";
import { Results } from "@/features/results/results";
import { SeriesSection } from "@/features/results/series-section";
import { RunProgress } from "@/features/runs/progress";
import { runQuery } from "@/features/runs/queries";
import { RunActions } from "@/features/runs/run-actions";
import { RunDate } from "@/features/runs/run-date";
import { RunLog } from "@/features/runs/run-log";
import { RunSetup } from "@/features/runs/run-setup";
import { isChanging, RunStatus } from "@/features/runs/status";

function Run({ run }: { run: Schemas["RunDetail"] }) {
  const cancelled = run.status === "cancelled" || run.failure?.code === "cancelled";
  const log = run.kind === "launch" && (
    <Section title="Log">
      <RunLog runId={run.id} live={isChanging(run)} />
    </Section>
  );
  const hasResults = run.trials.length > 0;
  const hasMigrations = run.migrations.length > 0;
  const isMigrating = run.migration !== null && run.started_at !== null && isChanging(run);
  const alignment = run.kind === "upload" && <Alignment run={run} />;
  return (
    <Page
      title={`#${run.number} ${run.title}`}
      actions={<RunActions run={run} />}
      about={
        <Group gap="md">
          <RunStatus run={run} />
          {run.labels.emulated && <Status look="warning">Emulated</Status>}
          <TextLink to="/studies/$study" params={{ study: run.study.id }}>
            Study: {run.study.name}
          </TextLink>
          <RunDate run={run} />
          <AuditLink subject={run.id} about={`run ${run.number}`} />
        </Group>
      }
    >
      {run.failure && (
        <FailureCallout
          title={cancelled ? "Cancelled" : "Failed"}
          tone={cancelled ? "info" : "error"}
          failure={run.failure}
        />
      )}
      {isChanging(run) && <RunProgress run={run} />}
      <Findings
        findings={run.findings.filter((finding) => finding.message !== run.failure?.message)}
        subject={{ run: run.id }}
      />
      {(hasMigrations || isMigrating) && <RunTimeline run={run} />}
      {hasMigrations && alignment}
      {hasResults ? <Results run={run} /> : log}
      {run.series.length > 0 && <SeriesSection run={run} />}
      {!hasMigrations && run.series.some(({ unit }) => unit === "1/s") && alignment}
      {run.artifacts.length > 0 && <RawFiles run={run} />}
      <Comments subject={{ run: run.id }} />
      <RunSetup run={run} />
      {hasResults && log}
    </Page>
  );
}

export default function RunPage() {
  const wanted = useParams({ from: "/app/runs/$run" }).run;
  const run = useQuery(runQuery(wanted));
  if (isInBin(run.error)) return <RunInTheBin run={wanted} />;
  return <Loaded query={run}>{(found) => <Run run={found} />}</Loaded>;
}
