import { Button, Group, Progress, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Callout, ErrorCallout, Message } from "@/components/ui/callout";
import { TextLink } from "@/components/ui/links";
import { Loaded } from "@/components/ui/loaded";
import { ForMembers } from "@/features/accounts/only";
import { count } from "@/lib/numbers";
import { formatDuration } from "@/lib/time";
import { type Execution, executionQuery, useControl } from "./queries";
import { countsText, ExecutionStatus } from "./status";

function timeLeft({ left_s, longest_left_s, manual_steps_left: steps }: Execution): string {
  if (left_s === null) return "";
  const [likely, longest] = [left_s, longest_left_s ?? left_s].map(formatDuration);
  const cap = longest === likely ? "" : ` (up to ${longest} if the intervals stay wide)`;
  return `About ${likely} left${cap}${steps ? `, plus ${count(steps, "manual step")}` : ""}.`;
}

export function ManualStep({ execution: { id, manual_step: step } }: { execution: Execution }) {
  const resume = useControl(id, "resume");
  if (!step) return null;
  return (
    <Callout tone="warning" title="It is waiting for you">
      <Text fz="lg" style={{ whiteSpace: "pre-line" }}>
        <Message>{step.text}</Message>
      </Text>
      {step.problem && (
        <div>
          <b>The check of the hosts did not pass: </b>
          <Message>{step.problem}</Message>
        </div>
      )}
      <ErrorCallout error={resume.error} />
      <ForMembers>
        <Group gap="sm">
          <Button size="md" loading={resume.isPending} onClick={() => resume.mutate()}>
            Continue
          </Button>
          <span>The hosts are checked before the next run.</span>
        </Group>
      </ForMembers>
    </Callout>
  );
}

export function ExecutionProgress({ execution }: { execution: Execution }) {
  const { counts, finished_at, doing } = execution;
  const share = (n: number) => (100 * n) / (counts.total || 1);
  return (
    <Stack gap="xs">
      <Text fz="lg" fw={500}>
        <span role="status">{finished_at && !counts.total ? "Its cases are not on record" : countsText(counts)}.</span>{" "}
        {timeLeft(execution)}
      </Text>
      {!finished_at && (
        <>
          <Progress.Root transitionDuration={500}>
            <Progress.Section aria-label="Runs that succeeded" value={share(counts.succeeded)} />
            <Progress.Section aria-label="Runs that failed" value={share(counts.failed)} color="red.9" />
          </Progress.Root>
          <Text c="dimmed">
            <Message>{doing}</Message>
          </Text>
        </>
      )}
    </Stack>
  );
}

/** In brief, with a link to its page. */
export function LatestExecution({ id }: { id: string }) {
  return (
    <Loaded query={useQuery(executionQuery(id))}>
      {(execution) => (
        <>
          <ManualStep execution={execution} />
          <ExecutionProgress execution={execution} />
          <Group gap="4px 16px">
            <ExecutionStatus {...execution} />
            <TextLink to="/executions/$execution" params={{ execution: id }}>
              {execution.title}, at {execution.scale} scale
            </TextLink>
          </Group>
        </>
      )}
    </Loaded>
  );
}
