import { Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Callout, Message } from "@/components/ui/callout";
import { TextLink } from "@/components/ui/links";
import { Loaded } from "@/components/ui/loaded";
import { Section } from "@/components/ui/page";
import { Aside, Status } from "@/components/ui/values";
import { countRuns, runsQuery } from "@/features/runs/queries";
import { RunTable } from "@/features/runs/run-table";
import { UNFINISHED } from "@/features/runs/status";
import { count } from "@/lib/numbers";
import { LeftOutFiles } from "./left-out";
import type { Outcome } from "./use-import";

const SHOWN_RUNS = 20;

/** Three short lists stand for the batch, which may have thousands of runs. */
function Batch({ batch, oneStudy }: { batch: string; oneStudy: boolean }) {
  const left = useQuery(runsQuery({ batch, status: UNFINISHED, limit: SHOWN_RUNS })).data;
  const finished = left?.items.length === 0;
  // Once nothing is left, the lists are fetched anew, so that a late failure cannot be missed.
  const anew = (query: ReturnType<typeof runsQuery>) => ({
    ...query,
    queryKey: [...query.queryKey, String(finished)] as typeof query.queryKey,
  });
  const failed = useQuery(anew(runsQuery({ batch, status: ["failed"], limit: SHOWN_RUNS }))).data;
  const latest = useQuery(anew(runsQuery({ batch, limit: SHOWN_RUNS })));
  return (
    <>
      <Text component="div" role="status">
        {finished && failed ? (
          <Status look={failed.items.length ? "warning" : "good"}>
            {failed.items.length ? `Parsed, and ${countRuns(failed)} failed` : "All parsed"}
          </Status>
        ) : (
          <Status look="busy">{left && !finished ? `Parsing: ${countRuns(left)} left` : "Parsing"}</Status>
        )}
      </Text>
      {failed && failed.items.length > 0 && (
        <Callout tone="error">
          {failed.items.map((run) => (
            <Text key={run.id}>
              <TextLink to="/runs/$run" params={{ run: String(run.number) }}>
                Run {run.number}
              </TextLink>
              : <Message>{run.failure?.message ?? run.title}</Message>
            </Text>
          ))}
        </Callout>
      )}
      <Loaded query={latest}>
        {({ items, next_cursor }) => (
          <>
            <RunTable runs={items} hideStudy={oneStudy} />
            {next_cursor && <Aside>These are the last {items.length}. The run list has them all.</Aside>}
          </>
        )}
      </Loaded>
    </>
  );
}

export function UploadOutcome({ outcome: { batch, runCount, studies, leftOut } }: { outcome: Outcome }) {
  const [study, another] = studies;
  return (
    <>
      <Section
        title={runCount ? `Stored ${count(runCount, "run")}` : "Nothing was stored"}
        about={study && (another ? `In ${studies.length} studies` : `In the study ${study}`)}
        actions={
          <TextLink to="/runs" search={{ study: another ? undefined : study }}>
            Open the run list
          </TextLink>
        }
      >
        {batch && runCount > 0 && <Batch batch={batch} oneStudy={!another} />}
      </Section>
      <LeftOutFiles files={leftOut} />
    </>
  );
}
