import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { useEffect } from "react";
import { ButtonLink } from "@/components/ui/links";
import { Loaded } from "@/components/ui/loaded";
import { Card, Empty, Page } from "@/components/ui/page";
import { Pager } from "@/components/ui/pager";
import { CaseFilters } from "@/features/history/case-filters";
import { CaseTable } from "@/features/history/case-table";
import { historiesQuery } from "@/features/history/queries";
import { type Filters, historyOf } from "@/features/history/view";
import { AddRuns } from "@/features/runs/add-runs";
import { useFollowRuns } from "@/features/studies/follow-runs";

export default function HistoriesPage() {
  const search = useSearch({ from: "/app/history" });
  const navigate = useNavigate({ from: "/history" });
  const change = (changed: Filters) =>
    void navigate({
      search: (old: Filters) => ({ ...old, ...changed, cursor: undefined }),
      replace: true,
      resetScroll: false,
    });
  const cases = useQuery({ ...historiesQuery(search), placeholderData: keepPreviousData });
  useFollowRuns();

  // A link from a run or a figure leads straight on when it leaves no choice.
  const found = cases.isPlaceholderData ? undefined : cases.data?.items;
  const isLink = (search.run || search.trial) && !(search.q || search.label || search.open || search.cursor);
  const only = isLink && found?.length === 1 ? found[0] : undefined;
  useEffect(() => {
    if (only) void navigate({ ...historyOf(only), replace: true });
  }, [only, navigate]);

  const nothing = Object.values(search).some(Boolean) ? (
    <Empty
      title="No case matches"
      about="A history holds the valid trials of runs that succeeded."
      actions={
        <ButtonLink to="/history" variant="default">
          Clear the filters
        </ButtonLink>
      }
    />
  ) : (
    <Empty
      title="No history yet"
      about="Measure a case again and again, with a schedule or by uploading dated results. Each batch becomes a point."
      actions={<AddRuns />}
    />
  );

  return (
    <Page title="History" about="Each case on each machine over time, across studies. Open change points come first.">
      <Card>
        <CaseFilters value={search} onChange={change} />
        <Loaded query={cases}>
          {({ items, next_cursor }) => (
            <>
              {items.length ? <CaseTable cases={items} /> : nothing}
              <Pager cursor={search.cursor} next={next_cursor} />
            </>
          )}
        </Loaded>
      </Card>
    </Page>
  );
}
