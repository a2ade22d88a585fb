import { Checkbox } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Schemas } from "@/api/types";
import { type Column, DataTable } from "@/components/ui/data-table";
import { TextLink } from "@/components/ui/links";
import { Loaded } from "@/components/ui/loaded";
import { Card, Empty, Page, Section } from "@/components/ui/page";
import { Age, Aside } from "@/components/ui/values";
import { useIsMember } from "@/features/accounts/queries";
import { BinnedRunActions, BinnedStudyActions, PurgeRuns, RestoreRuns } from "@/features/bin/actions";
import { binnedRunsQuery, binnedStudiesQuery } from "@/features/bin/queries";
import { count } from "@/lib/numbers";
import { formatDay, formatMoment } from "@/lib/time";

type Run = Schemas["BinnedRun"];
type Study = Schemas["BinnedStudy"];

const WHO_AND_WHEN: Column<Run | Study>[] = [
  {
    title: "Deleted",
    wide: true,
    width: 190,
    cell: (one) => (
      <>
        <Age of={one.deleted_at} />
        <Aside>by {one.deleted_by}</Aside>
      </>
    ),
  },
  {
    title: "Goes for good",
    width: 140,
    cell: (one) => <span title={formatMoment(one.purge_at)}>{formatDay(one.purge_at)}</span>,
  },
];

function Studies({ studies }: { studies: Study[] }) {
  const name = (study: Study) => (
    <>
      <TextLink to="/studies/$study" params={{ study: study.id }}>
        {study.name}
      </TextLink>
      <Aside>with {count(study.run_count, "run")}</Aside>
    </>
  );
  return (
    <Section title="Studies">
      <DataTable<Study>
        name="deleted studies"
        rows={studies}
        rowKey={(study) => study.id}
        searchText={(study) => `${study.name} ${study.deleted_by}`}
        columns={[
          { title: "Study", minWidth: 150, cell: name },
          ...WHO_AND_WHEN,
          { title: "Actions", header: null, width: 150, cell: (study) => <BinnedStudyActions study={study} /> },
        ]}
      />
    </Section>
  );
}

function Runs({ runs }: { runs: Run[] }) {
  const isMember = useIsMember();
  const [wanted, setWanted] = useState(new Set<string>());
  const free = runs.filter((run) => !run.study_in_bin).map((run) => run.id);
  const ticked = free.filter((id) => wanted.has(id));
  const all = ticked.length === free.length;
  const tick: Column<Run> = {
    title: "Tick",
    width: 36,
    header: (
      <Checkbox
        aria-label="Tick all runs"
        checked={all}
        indeterminate={ticked.length > 0 && !all}
        onChange={() => setWanted(new Set(all ? [] : free))}
      />
    ),
    cell: ({ id, number, study_in_bin }) => (
      <Checkbox
        aria-label={`Tick run ${number}`}
        disabled={study_in_bin}
        checked={ticked.includes(id)}
        onChange={({ target }) =>
          setWanted(new Set(target.checked ? [...ticked, id] : ticked.filter((one) => one !== id)))
        }
      />
    ),
  };
  const name = (run: Run) => (
    <>
      <TextLink to="/runs/$run" params={{ run: String(run.number) }}>
        #{run.number} {run.title}
      </TextLink>
      <Aside>
        {run.study_name}
        {run.study_in_bin && ", which must be restored first"}
      </Aside>
    </>
  );
  const what = count(ticked.length, "run");
  const actions = ticked.length > 0 && (
    <>
      <RestoreRuns runs={ticked} label={`Restore ${what}`} />
      <PurgeRuns runs={ticked} what={what} />
    </>
  );
  return (
    <Section title="Runs" actions={actions}>
      <DataTable<Run>
        name="deleted runs"
        rows={runs}
        rowKey={(run) => run.id}
        searchText={(run) => `#${run.number} ${run.title} ${run.study_name} ${run.deleted_by}`}
        columns={[
          isMember && free.length > 1 && tick,
          { title: "Run", minWidth: 150, cell: name },
          ...WHO_AND_WHEN,
          { title: "Actions", header: null, width: 150, cell: (run) => <BinnedRunActions run={run} /> },
        ]}
      />
    </Section>
  );
}

export default function BinPage() {
  const studies = useQuery(binnedStudiesQuery);
  const runs = useQuery(binnedRunsQuery);
  return (
    <Page title="Bin" about="Deleted runs and studies count nowhere. They can be restored for 30 days.">
      <Loaded query={studies}>{(found) => found.length > 0 && <Studies studies={found} />}</Loaded>
      <Loaded query={runs}>{(found) => found.length > 0 && <Runs runs={found} />}</Loaded>
      {studies.data?.length === 0 && runs.data?.length === 0 && (
        <Card>
          <Empty title="The bin is empty" about="Delete a run or a study on its page, or tick runs in their list." />
        </Card>
      )}
    </Page>
  );
}
