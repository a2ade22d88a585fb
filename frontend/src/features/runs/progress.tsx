import { Group, Progress, Stack, Text } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { Message } from "@/components/ui/callout";
import { Card } from "@/components/ui/page";
import { Status } from "@/components/ui/values";
import { count } from "@/lib/numbers";
import { formatDuration } from "@/lib/time";
import { useNow } from "@/lib/use-now";
import { isFinished, STATUSES, UNFINISHED } from "./status";

type Run = Schemas["RunSummary"];

const STEPS: Record<string, string> = {
  wait: "Waiting for its turn",
  check: "Checking the target",
  prepare: "Preparing the test files",
  run: "Running the benchmark",
  stop: "Stopping the benchmark",
  collect: "Collecting the files",
  tear_down: "Cleaning up",
  clean_up: "Cleaning up",
  ingest: "Reading the results",
};

function activity(run: Run): string {
  const step = STEPS[run.step ?? ""] ?? STATUSES[run.status].name;
  return run.waiting_for ? `${step}: ${run.waiting_for}` : step;
}

/** The seconds that the benchmark still needs, and the share that is done. */
function timing({ expected_end, expected_s }: Run, now: number) {
  if (!expected_end || !expected_s) return null;
  const left = Math.min(Math.max((Date.parse(expected_end) - now) / 1000, 0), expected_s);
  return { left, share: 1 - left / expected_s };
}

export function RunProgress({ run }: { run: Run }) {
  const time = timing(run, useNow(500));
  const reached = UNFINISHED.indexOf(run.status);
  const stopping = run.cancel_requested || run.failure !== null;
  return (
    <Card>
      {run.kind === "launch" && reached >= 0 && !stopping && (
        <Group component="ol" aria-label="Steps" gap="xs" justify="space-between" m={0} p={0}>
          {UNFINISHED.map((status, place) => (
            <Group
              component="li"
              key={status}
              fw={place === reached ? 600 : 400}
              aria-current={place === reached && "step"}
            >
              <Status look={place < reached ? "good" : place === reached ? "busy" : "waiting"}>
                {STATUSES[status].name}
              </Status>
            </Group>
          ))}
        </Group>
      )}
      {time && (
        <Progress aria-label="Benchmark progress" value={Math.round(time.share * 100)} transitionDuration={500} />
      )}
      <Group justify="space-between" c="dimmed">
        <span role="status">
          <Message>{activity(run)}</Message>
        </span>
        {time && <span>{time.left ? `About ${formatDuration(time.left)} left` : "Finishing"}</span>}
      </Group>
    </Card>
  );
}

export function BatchProgress({ runs }: { runs: Run[] }) {
  const now = useNow(500);
  const open = runs.filter((run) => !isFinished(run));
  const current = open.find((run) => run.status !== "queued") ?? open[0];
  const done = runs.length - open.length;
  const begun = open.reduce(
    (sum, run) =>
      sum +
      (run.kind === "launch" && ["collecting", "ingesting"].includes(run.status) ? 1 : (timing(run, now)?.share ?? 0)),
    0,
  );
  const ended = (["succeeded", "failed", "cancelled"] as const).flatMap((status) => {
    const n = runs.filter((run) => run.status === status).length;
    return n ? [`${count(n, "run")} ${status}`] : [];
  });
  return (
    <Stack gap="xs">
      <Text fw={600} role="status">
        {current ? `${done} of ${count(runs.length, "run")} finished` : ended.join(", ")}
      </Text>
      {current && (
        <>
          <Progress
            aria-label="Batch progress"
            value={Math.round(((done + begun) / runs.length) * 100)}
            transitionDuration={500}
          />
          <Text c="dimmed">
            Run {current.number} · <Message>{activity(current)}</Message>
          </Text>
        </>
      )}
    </Stack>
  );
}
