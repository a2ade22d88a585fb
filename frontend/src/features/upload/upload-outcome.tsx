import { Group, Pagination, Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Schemas } from "@/api/types";
import { Findings } from "@/components/ui/callout";
import { DataTable } from "@/components/ui/data-table";
import { TextLink } from "@/components/ui/links";
import { Loaded } from "@/components/ui/loaded";
import { Section } from "@/components/ui/page";
import { FileTable } from "@/features/results/raw-files";
import { BatchProgress } from "@/features/runs/progress";
import { batchQuery, runQuery } from "@/features/runs/queries";
import { isFinished, RunStatus } from "@/features/runs/status";
import { count } from "@/lib/numbers";

const RUNS_A_PAGE = 5;

function RunFiles({ id }: { id: string }) {
  const run = useQuery(runQuery(id));
  return (
    <Loaded query={run}>
      {({ artifacts, findings }) => (
        <>
          <Findings
            findings={findings.filter((finding) => !artifacts.some((file) => file.error === finding.message))}
          />
          <FileTable files={artifacts} />
        </>
      )}
    </Loaded>
  );
}

function Runs({ runs }: { runs: Schemas["RunSummary"][] }) {
  const [page, setPage] = useState(1);
  const failedFirst = runs.toSorted((a, b) => Number(b.status === "failed") - Number(a.status === "failed"));
  return (
    <>
      <BatchProgress runs={runs} />
      {failedFirst.slice((page - 1) * RUNS_A_PAGE, page * RUNS_A_PAGE).map((run) => (
        <Stack key={run.id} gap={4} p="sm" bdrs="md" bd="1px solid var(--line)">
          <Group justify="space-between">
            <TextLink
              to="/runs/$run"
              params={{ run: String(run.number) }}
              fw={500}
              style={{ overflowWrap: "anywhere" }}
            >
              #{run.number} {run.title}
            </TextLink>
            <RunStatus run={run} />
          </Group>

          {isFinished(run) && <RunFiles id={run.id} />}
        </Stack>
      ))}
      <Pagination
        size="sm"
        total={Math.ceil(runs.length / RUNS_A_PAGE)}
        value={page}
        onChange={setPage}
        hideWithOnePage
        withControls={false}
      />
    </>
  );
}

function Stored({ batch }: { batch: string }) {
  const found = useQuery(batchQuery(batch));
  return (
    <Section title="Stored" about="Every file is kept as it came, also one that cannot be read.">
      <Loaded query={found}>{({ runs }) => <Runs runs={runs} />}</Loaded>
    </Section>
  );
}

export function UploadOutcome({ upload: { batch, runs, skipped } }: { upload: Schemas["UploadOut"] }) {
  return (
    <>
      {skipped.length > 0 && (
        <Section title={`Skipped ${count(skipped.length, "file")}`} about="A study never counts the same file twice.">
          <DataTable
            name="skipped files"
            rows={skipped}
            pageSize={10}
            columns={[
              { title: "File", cell: (file) => file.name },
              { title: "Why", cell: (file) => file.reason },
              {
                title: "Run",
                header: null,
                numeric: true,
                cell: (file) => (
                  <TextLink to="/runs/$run" params={{ run: file.run_id }}>
                    Open its run
                  </TextLink>
                ),
              },
            ]}
          />
        </Section>
      )}
      {runs.length > 0 && <Stored batch={batch} />}
    </>
  );
}
