import { Button, Group } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { useState } from "react";
import { ButtonLink } from "@/components/ui/links";
import { Loaded } from "@/components/ui/loaded";
import { Card, Empty, Page } from "@/components/ui/page";
import { AddRuns } from "@/features/runs/add-runs";
import { ParseAgainButton, ParseAgainProgress } from "@/features/runs/parse-again";
import { runsQuery } from "@/features/runs/queries";
import { RunFilters, statusesOf } from "@/features/runs/run-filters";
import { RunTable } from "@/features/runs/run-table";
import { count } from "@/lib/numbers";

export default function RunsPage() {
  const search = useSearch({ from: "/app/runs" });
  const { q, study, status, label, cursor, ticked = [] } = search;
  const navigate = useNavigate({ from: "/runs" });
  const change = (changed: typeof search) =>
    void navigate({ search: (old: typeof search) => ({ ...old, ...changed }), replace: true, resetScroll: false });
  const runs = useQuery({
    ...runsQuery({ q, study, label, cursor, status: statusesOf(status) }),
    placeholderData: keepPreviousData,
  });
  const [queued, setQueued] = useState<{ study?: string; runCount: number }>();

  const compare = ticked.length ? (
    <>
      <Button variant="default" onClick={() => change({ ticked: undefined })}>
        Untick all
      </Button>
      <ButtonLink to="/compare" search={{ runs: ticked }}>
        Compare {count(ticked.length, "run")}
      </ButtonLink>
    </>
  ) : (
    study && (
      <ButtonLink to="/compare" search={{ study }} variant="default">
        Compare this study
      </ButtonLink>
    )
  );
  const nothing =
    q || study || status || label || cursor ? (
      <Empty
        title="No run matches"
        actions={
          <ButtonLink to="/runs" search={{ ticked }} variant="default">
            Clear the filters
          </ButtonLink>
        }
      />
    ) : (
      <Empty title="No runs yet" about="Launch a benchmark, or upload results that you have." actions={<AddRuns />} />
    );

  return (
    <Page
      title="Runs"
      about="Newest first. Tick runs to compare them."
      actions={
        <>
          <ParseAgainButton study={study} onQueued={(runCount) => setQueued({ study, runCount })} />
          {compare}
        </>
      }
    >
      <ParseAgainProgress study={study} queued={queued?.study === study ? queued?.runCount : undefined} />
      <Card>
        <RunFilters value={search} onChange={(changed) => change({ ...changed, cursor: undefined })} />
        <Loaded query={runs}>
          {({ items, next_cursor }) => (
            <>
              {items.length ? (
                <RunTable runs={items} ticks={{ ids: ticked, onChange: (ids) => change({ ticked: ids }) }} />
              ) : (
                nothing
              )}
              {(cursor || next_cursor) && (
                <Group justify="flex-end" gap="xs">
                  {cursor && (
                    <ButtonLink to="/runs" search={{ ...search, cursor: undefined }} variant="default">
                      Newest
                    </ButtonLink>
                  )}
                  {next_cursor && (
                    <ButtonLink to="/runs" search={{ ...search, cursor: next_cursor }} variant="default">
                      Older
                    </ButtonLink>
                  )}
                </Group>
              )}
            </>
          )}
        </Loaded>
      </Card>
    </Page>
  );
}
