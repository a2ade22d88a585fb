import { Button, Group, Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useParams } from "@tanstack/react-router";
import { Callout, ErrorCallout, Message } from "@/components/ui/callout";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { ButtonLink, TextLink } from "@/components/ui/links";
import { Loaded } from "@/components/ui/loaded";
import { Card, Folded, Page, Section } from "@/components/ui/page";
import { Age, Facts } from "@/components/ui/values";
import { ForMembers } from "@/features/accounts/only";
import { CaseGrid } from "@/features/executions/case-grid";
import { Failures } from "@/features/executions/failures";
import { ExecutionProgress, ManualStep } from "@/features/executions/progress";
import { type Execution, executionQuery, useControl } from "@/features/executions/queries";
import { ExecutionStatus } from "@/features/executions/status";
import { Claims } from "@/features/plans/claims";
import { Omissions } from "@/features/plans/omissions";
import { RunTable } from "@/features/runs/run-table";
import { AttachRecording } from "@/features/upload/attach-recording";
import { count } from "@/lib/numbers";
import { formatMoment } from "@/lib/time";

const lines = (sentences: string[]) => (
  <Stack gap={4}>
    {sentences.map((sentence, place) => (
      <Message key={place}>{sentence}</Message>
    ))}
  </Stack>
);

function Started({ execution }: { execution: Execution }) {
  const { id, status, study, finished_at, current, upcoming, left_out, notes } = execution;
  const toggle = useControl(id, status === "paused" ? "resume" : "pause");
  const cancel = useControl(id, "cancel");
  return (
    <Page
      title={execution.title}
      about={
        <Group gap="0 16px">
          <ExecutionStatus {...execution} />
          <TextLink to="/studies/$study" params={{ study: study.id }}>
            Study: {study.name}
          </TextLink>
          <span>
            Started <Age of={execution.created_at} />.{!finished_at && " It goes on if you leave this page."}
          </span>
        </Group>
      }
      actions={
        <>
          {(status === "running" || status === "paused") && (
            <ForMembers>
              <Button
                variant={status === "paused" ? "filled" : "default"}
                loading={toggle.isPending}
                onClick={() => toggle.mutate()}
              >
                {status === "paused" ? "Resume" : "Pause"}
              </Button>
            </ForMembers>
          )}
          {!finished_at && status !== "cancelling" && (
            <ForMembers>
              <ConfirmButton
                label="Cancel the rest"
                question="Cancel the rest of this plan?"
                consequence="The run at work is stopped, and no other starts. Finished runs keep their results."
                action={cancel}
              />
            </ForMembers>
          )}
          {finished_at && (
            <ButtonLink to="/batches/$batch" params={{ batch: execution.batch }} variant="default">
              Check for regressions
            </ButtonLink>
          )}
          {execution.counts.succeeded > 0 && (
            <ButtonLink to="/studies/$study" params={{ study: study.id }} variant={finished_at ? "filled" : "default"}>
              See the figures
            </ButtonLink>
          )}
        </>
      }
    >
      <ErrorCallout error={toggle.error} />
      {status === "paused" && notes.at(-1)?.startsWith("Paused.") && <Callout tone="warning">{notes.at(-1)}</Callout>}
      <ManualStep execution={execution} />
      <Card>
        <ExecutionProgress execution={execution} />
        {current.length > 0 && <RunTable runs={current} hideStudy />}
        {upcoming.length > 0 && <Folded title="What comes next">{lines(upcoming)}</Folded>}
      </Card>
      <Failures execution={execution} />
      {finished_at && <Claims study={study.id} batch={execution.batch} />}
      <Section title="Cases" about="A square is a trial, and opens its run.">
        <CaseGrid cases={execution.cases} />
        <Omissions title={`${count(left_out.length, "case")} left out`} items={left_out} />
      </Section>
      <Section
        title="Record"
        actions={execution.counts.succeeded > 0 && <AttachRecording small scope={{ batch: execution.batch }} />}
      >
        <Facts
          items={[
            ["Scale", execution.scale],
            ...Object.entries(execution.bindings).map(([slot, name]): [string, string] => [`Slot ${slot}`, name]),
            ["Seed of the order", execution.seed],
            ["Ended", finished_at && formatMoment(finished_at)],
            ["Notes", notes.length > 0 && lines(notes)],
          ]}
        />
      </Section>
    </Page>
  );
}

export default function ExecutionPage() {
  const execution = useQuery(executionQuery(useParams({ from: "/app/executions/$execution" }).execution));
  return <Loaded query={execution}>{(found) => <Started execution={found} />}</Loaded>;
}
