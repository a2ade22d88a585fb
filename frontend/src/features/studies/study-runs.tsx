import { useDidUpdate } from "@mantine/hooks";
import { useQuery, useQueryClient } from "@tanstack/react-query";
import { TextLink } from "@/components/ui/links";
import { Loaded } from "@/components/ui/loaded";
import { Empty, Section } from "@/components/ui/page";
import { AddRuns } from "@/features/runs/add-runs";
import { runsQuery } from "@/features/runs/queries";
import { RunTable } from "@/features/runs/run-table";
import { AttachRecording } from "@/features/upload/attach-recording";
import { count } from "@/lib/numbers";
import { useFollowRuns } from "./follow-runs";
import type { Study } from "./queries";

const SHOWN = 10;

export function StudyRuns({ study }: { study: Study }) {
  const runs = useQuery(runsQuery({ study: study.id, limit: SHOWN }));
  const client = useQueryClient();
  useDidUpdate(() => void client.invalidateQueries({ queryKey: ["studies"] }), [runs.data?.items[0]?.id]);
  useFollowRuns(study.id);
  return (
    <Section
      title="Runs"
      about={runs.data?.next_cursor && `The newest ${SHOWN}.`}
      actions={
        study.run_count > 0 && (
          <>
            {runs.data?.items.some((run) => run.kind === "launch") && (
              <AttachRecording small scope={{ study: study.name }} />
            )}
            <TextLink to="/runs" search={{ study: study.name }}>
              All {count(study.run_count, "run")}
            </TextLink>
          </>
        )
      }
    >
      <Loaded query={runs}>
        {({ items }) =>
          items.length ? (
            <RunTable runs={items} hideStudy />
          ) : (
            <Empty
              title="No runs yet"
              about="Add runs of two set-ups, and the study suggests its figures."
              actions={<AddRuns study={study.name} />}
            />
          )
        }
      </Loaded>
    </Section>
  );
}
