import { Text } from "@mantine/core";
import { useDidUpdate } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import type { Schemas } from "@/api/types";
import { TextLink } from "@/components/ui/links";
import { Loaded } from "@/components/ui/loaded";
import { Page, Section } from "@/components/ui/page";
import { OpenChanges } from "@/features/history/open-changes";
import { AddRuns } from "@/features/runs/add-runs";
import { runsQuery } from "@/features/runs/queries";
import { RunTable } from "@/features/runs/run-table";
import { UNFINISHED } from "@/features/runs/status";
import { useFollowRuns } from "@/features/studies/follow-runs";
import { studiesQuery } from "@/features/studies/queries";
import { StudyTable } from "@/features/studies/study-table";
import { Pinned } from "./pinned";

const SHOWN = 6;

function Active() {
  const working = useQuery(runsQuery({ status: UNFINISHED.filter((status) => status !== "queued"), limit: SHOWN }));
  const queued = useQuery(runsQuery({ status: ["queued"], limit: 100 }));
  const waiting: Schemas["RunSummary"][] = queued.data?.items.toReversed() ?? [];
  const runs = [...new Map([...(working.data?.items ?? []), ...waiting].map((run) => [run.id, run])).values()];
  const more = working.data?.next_cursor || queued.data?.next_cursor ? "+" : "";
  return (
    <Section
      title="Running and queued"
      actions={
        runs.length > 0 && (
          <TextLink to="/runs" search={{ status: "active" }}>
            All {runs.length}
            {more}
          </TextLink>
        )
      }
    >
      <Loaded query={queued.isSuccess ? working : queued}>
        {() => (runs.length ? <RunTable runs={runs.slice(0, SHOWN)} /> : <Text c="dimmed">Nothing is running.</Text>)}
      </Loaded>
    </Section>
  );
}

export function Overview() {
  const recent = useQuery(runsQuery({ status: ["succeeded", "failed", "cancelled"], limit: SHOWN }));
  const studies = useQuery(studiesQuery);
  useDidUpdate(() => void studies.refetch(), [recent.data?.items[0]?.id]);
  useFollowRuns();
  return (
    <Page title="Home" actions={<AddRuns />}>
      <Active />
      <OpenChanges />
      <Pinned />
      <Section title="Recent runs" actions={<TextLink to="/runs">All runs</TextLink>}>
        <Loaded query={recent}>
          {({ items }) => (items.length ? <RunTable runs={items} /> : <Text c="dimmed">No run has finished yet.</Text>)}
        </Loaded>
      </Section>
      <Section title="Studies" actions={<TextLink to="/studies">All studies</TextLink>}>
        <Loaded query={studies}>{(found) => <StudyTable studies={found} />}</Loaded>
      </Section>
    </Page>
  );
}
