import { Text } from "@mantine/core";
import { useMemo, useState } from "react";
import type { Schemas } from "@/api/types";
import { Callout, Message } from "@/components/ui/callout";
import { DataTable } from "@/components/ui/data-table";
import { Folded } from "@/components/ui/page";
import { Aside, Status } from "@/components/ui/values";
import { Bars } from "@/features/figures/bars/marks";
import { drawRatios } from "@/features/figures/bars/ratio";
import { TrialDrawer } from "@/features/figures/trial-drawer";
import type { Opened } from "@/features/figures/types";
import type { Subject } from "@/features/findings/acknowledge";
import { Environments } from "@/features/findings/environments";
import { Findings } from "@/features/findings/findings";
import { count } from "@/lib/numbers";
import type { Report } from "./view";

const TONES = { pass: "good", regressed: "error", undecided: "warning", error: "error" } as const;

function Ratios({ comparison, onOpen }: { comparison: Schemas["Comparison"]; onOpen: (opened: Opened) => void }) {
  const drawn = useMemo(() => drawRatios(comparison), [comparison]);
  return <Bars comparison={comparison} drawn={drawn} onOpen={onOpen} />;
}

/** The verdict, then what it rests on. */
export function GateReport({ report, subject }: { report: Report; subject: Subject }) {
  const { verdict, sentence, problems, cases, comparisons, not_in_batch } = report;
  const [opened, setOpened] = useState<Opened | null>(null);
  const diffs = new Map(comparisons.flatMap((one) => one.environments ?? []).map((one) => [JSON.stringify(one), one]));
  return (
    <>
      <div role="status" aria-label="Verdict">
        <Callout tone={TONES[verdict]}>
          <Text fz="lg" fw={600} lh={1.35}>
            <Message>{sentence}</Message>
          </Text>
          {problems.map(
            ({ message }, place) => !sentence.includes(message) && <Message key={place}>{message}</Message>,
          )}
          <Aside>
            Verdict: {verdict}, exit status {report.exit_status}
          </Aside>
        </Callout>
      </div>
      <Findings findings={report.findings} subject={subject} />
      {comparisons.map((comparison, place) => (
        <Ratios key={place} comparison={comparison} onOpen={setOpened} />
      ))}
      {cases.length > 0 && (
        <DataTable
          name="checked cases"
          rows={cases}
          pageSize={20}
          searchText={(one) => `${one.verdict} ${one.name} ${one.sentence}`}
          columns={[
            {
              title: "Verdict",
              width: 130,
              cell: (one) => <Status look={TONES[one.verdict]}>{one.verdict}</Status>,
            },
            {
              title: report.against ? "Case" : "Claim",
              cell: (one) => (
                <>
                  {one.name}
                  <Aside>
                    <Message>{one.sentence}</Message>
                  </Aside>
                </>
              ),
            },
          ]}
        />
      )}
      <Environments diffs={[...diffs.values()]} />
      {not_in_batch.length > 0 && (
        <Folded title={`${count(not_in_batch.length, "case")} of the baseline that this batch lacks`}>
          <DataTable
            name="cases that the batch lacks"
            rows={not_in_batch}
            pageSize={10}
            columns={[{ title: "Case", cell: (name) => name }]}
          />
        </Folded>
      )}
      <TrialDrawer opened={opened} onClose={() => setOpened(null)} />
    </>
  );
}
