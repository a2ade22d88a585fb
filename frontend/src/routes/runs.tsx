import { Box, Button, Flex } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { useState } from "react";
import { Callout } from "@/components/ui/callout";
import { ButtonLink } from "@/components/ui/links";
import { Loaded } from "@/components/ui/loaded";
import { Card, Empty, Page } from "@/components/ui/page";
import { Pager } from "@/components/ui/pager";
import { ForMembers } from "@/features/accounts/only";
import { AddRuns } from "@/features/runs/add-runs";
import { ParseAgainButton, ParseAgainProgress } from "@/features/runs/parse-again";
import { runsQuery } from "@/features/runs/queries";
import { RunFilters } from "@/features/runs/run-filters";
import { RunTable } from "@/features/runs/run-table";
import { BulkBar } from "@/features/search/bulk-bar";
import { FacetList } from "@/features/search/facet-list";
import { facetsQuery } from "@/features/search/queries";
import { filterOf, isFiltered, type RunsView, signature } from "@/features/search/view";

export default function RunsPage() {
  const view: RunsView = useSearch({ from: "/app/runs" });
  const { cursor, ticked = [] } = view;
  const filter = filterOf(view);
  const study = view.study?.length === 1 ? view.study[0] : undefined;
  const navigate = useNavigate({ from: "/runs" });
  const [done, setDone] = useState<string>();
  function change(changed: RunsView, said?: string) {
    setDone(said);
    void navigate({ search: (old: RunsView) => ({ ...old, ...changed }), replace: true, resetScroll: false });
  }
  const narrow = (changed: RunsView) => change({ ...changed, cursor: undefined });
  const runs = useQuery({ ...runsQuery({ ...filter, cursor }), placeholderData: keepPreviousData });
  const matching = useQuery(facetsQuery(filter)).data?.run_count;
  const [queued, setQueued] = useState<{ study?: string; runCount: number }>();
  const [facetsShown, facets] = useDisclosure();

  const nothing =
    isFiltered(filter) || cursor ? (
      <Empty title="No run matches" />
    ) : (
      <Empty title="No runs yet" about="Launch a benchmark, or upload results that you have." actions={<AddRuns />} />
    );

  return (
    <Page
      title="Runs"
      about="Newest first. Tick runs to work with several at once."
      actions={
        <>
          <Button variant="default" hiddenFrom="md" aria-expanded={facetsShown} onClick={facets.toggle}>
            Filters
          </Button>
          {(study || !view.study) && (
            <ForMembers>
              <ParseAgainButton study={study} onQueued={(runCount) => setQueued({ study, runCount })} />
            </ForMembers>
          )}
          {study && (
            <ButtonLink to="/compare" search={{ study }} variant="default">
              Compare this study
            </ButtonLink>
          )}
        </>
      }
    >
      <ParseAgainProgress study={study} queued={queued?.study === study ? queued?.runCount : undefined} />
      {done && <Callout tone="good">{done}</Callout>}
      <Flex gap="md" direction={{ base: "column", md: "row" }} align={{ md: "flex-start" }}>
        <Box
          component="aside"
          aria-label="Filters"
          flex="none"
          w={{ md: 184 }}
          visibleFrom={facetsShown ? undefined : "md"}
        >
          <FacetList view={view} onChange={narrow} />
        </Box>
        <Box flex={1} miw={0}>
          <Card>
            <RunFilters view={view} matching={matching} onChange={narrow} />
            <Loaded query={runs}>
              {({ items, next_cursor }) => (
                <>
                  {items.length ? (
                    <RunTable runs={items} ticks={{ ids: ticked, onChange: (ids) => change({ ticked: ids }) }} />
                  ) : (
                    nothing
                  )}
                  <Pager cursor={cursor} next={next_cursor} words={["Newest", "Older"]} />
                </>
              )}
            </Loaded>
          </Card>
        </Box>
      </Flex>
      {ticked.length > 0 && (
        <BulkBar
          key={signature(filter) + ticked.length}
          ticked={ticked}
          filter={filter}
          matching={matching}
          onUntick={(said) => change({ ticked: undefined }, said)}
        />
      )}
    </Page>
  );
}
