import { Stack } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useNavigate, useParams, useSearch } from "@tanstack/react-router";
import { useState } from "react";
import type { Schemas } from "@/api/types";
import { LabelList } from "@/components/ui/labels";
import { ButtonLink } from "@/components/ui/links";
import { Loaded } from "@/components/ui/loaded";
import { Card, Page, Section } from "@/components/ui/page";
import { LeftOut } from "@/features/figures/caveats";
import classes from "@/features/figures/figure.module.css";
import { TrialDrawer } from "@/features/figures/trial-drawer";
import type { Opened } from "@/features/figures/types";
import { ChangeList } from "@/features/history/change-list";
import { HistoryCard } from "@/features/history/history-card";
import { Notes } from "@/features/history/notes";
import { PointTable } from "@/features/history/point-table";
import { historyQuery } from "@/features/history/queries";
import type { HistoryView } from "@/features/history/view";
import { momentText } from "@/features/history/words";
import { useFollowRuns } from "@/features/studies/follow-runs";

function History({
  history,
  view,
  outdated,
}: {
  history: Schemas["HistoryOut"];
  view: HistoryView;
  outdated: boolean;
}) {
  const navigate = useNavigate({ from: "/history/$case" });
  const change = (changed: HistoryView) =>
    void navigate({ search: (old: HistoryView) => ({ ...old, ...changed }), replace: true, resetScroll: false });
  const [opened, setOpened] = useState<Opened | null>(null);
  const { labels, machine, metric, left_out } = history;
  const open = ({ at, side }: Schemas["HistoryPoint"]) => setOpened({ title: momentText(at), metric, sides: [side] });
  const latest = history.points.at(-1)?.at;
  return (
    <Page
      title={history.name}
      about={<LabelList labels={machine ? { ...labels, machine } : labels} />}
      actions={
        <ButtonLink to="/history" variant="default">
          All cases
        </ButtonLink>
      }
    >
      <Stack className={outdated ? classes.outdated : undefined} aria-busy={outdated}>
        <HistoryCard history={history} view={view} onView={change} onOpen={open} outdated={outdated} />
        {latest && (
          <>
            <ChangeList changes={history.changes} />
            <Notes history={history} latest={latest} />
            <Section
              title="Points"
              about="Newest first. A point is the trials of one batch that were measured together."
            >
              <PointTable history={history} onOpen={open} />
            </Section>
          </>
        )}
        {left_out.length > 0 && (
          <Card>
            <LeftOut left_out={left_out} />
          </Card>
        )}
      </Stack>
      <TrialDrawer opened={opened} onClose={() => setOpened(null)} />
    </Page>
  );
}

export default function HistoryPage() {
  const view = useSearch({ from: "/app/history/$case" });
  const caseId = useParams({ from: "/app/history/$case" }).case;
  const query = useQuery({ ...historyQuery(caseId, view), placeholderData: keepPreviousData });
  useFollowRuns();
  return (
    <Loaded query={query}>
      {(history) => <History history={history} view={view} outdated={query.isPlaceholderData} />}
    </Loaded>
  );
}
