import { Box, Button, Group, Paper, Progress, Stack } from "@mantine/core";
import { useBlocker } from "@tanstack/react-router";
import { useState } from "react";
import { fieldErrors } from "@/api/client";
import { Callout, ErrorCallout, Message } from "@/components/ui/callout";
import { Loading } from "@/components/ui/loaded";
import { Empty, Section } from "@/components/ui/page";
import { count } from "@/lib/numbers";
import { FilePreview } from "./file-preview";
import { LeftOutFiles } from "./left-out";
import { editedRun, type Edits, type Row } from "./rows";
import type { Rules } from "./rules";
import { RulesForm } from "./rules-form";
import { RunGrid } from "./run-grid";
import { useFiles } from "./use-files";
import { type Outcome, useImport } from "./use-import";
import { usePlan } from "./use-plan";

interface Props {
  rules: Rules;
  onRules: (rules: Rules) => void;
  onDone: (outcome: Outcome) => void;
}

export function ImportForm({ rules, onRules, onDone }: Props) {
  const files = useFiles();
  const plan = usePlan(files, rules);
  const [edits, setEdits] = useState<Edits>(new Map());
  const { action, progress } = useImport(onDone);
  const sending = action.isPending;
  useBlocker({
    disabled: !sending,
    shouldBlockFn: () => !window.confirm("The import is not finished. Leave this page?"),
  });

  const { rows, leftOut, planAgain } = plan;
  const isTicked = (row: Row) => !edits.get(row.key)?.unticked;
  const runOf = (row: Row) => (isTicked(row) ? editedRun(row, edits.get(row.key), files.common) : null);
  const ticked = rows?.filter(isTicked) ?? [];
  const keys = new Set(rows?.map((row) => row.key));
  const lostEdits = rows && !action.isError && !sending ? [...edits.keys()].filter((key) => !keys.has(key)).length : 0;
  const fileCount = ticked.reduce((sum, row) => sum + row.run.files.length, 0);

  return (
    <>
      <FilePreview files={files} locked={sending} />
      {files.entries.length > 0 && (
        <>
          <Stack component="fieldset" {...{ disabled: sending }} m={0} p={0} bd={0} miw={0}>
            <RulesForm entries={files.entries} rules={rules} onChange={onRules} errors={fieldErrors(plan.error)} />
            <Section
              title="Runs"
              about={
                ticked.length > 0 &&
                "Type in any cell. Labels from inside the files, such as the block size, are added to these."
              }
            >
              <ErrorCallout error={plan.error} />
              {lostEdits > 0 && (
                <Callout tone="warning">
                  Your changes to {count(lostEdits, "run")} do not apply now, because their files are grouped in another
                  way or left out.
                </Callout>
              )}
              {plan.fault ? (
                <Empty title={plan.fault} />
              ) : !rows ? (
                !plan.error && <Loading />
              ) : rows.length ? (
                <RunGrid rows={rows} edits={edits} onChange={setEdits} />
              ) : (
                <Empty title="Nothing new to import" about="Every file is left out, for the reason given below." />
              )}
            </Section>
          </Stack>
          <LeftOutFiles files={leftOut} />
          <Paper
            withBorder
            shadow="sm"
            p="sm"
            pos={ticked.length > 0 ? "sticky" : "static"}
            bottom={12}
            style={{ zIndex: 2 }}
          >
            <Stack gap="xs">
              {action.error && (
                <Callout tone="error" title={`The import stopped after ${count(progress.stored, "run")}`}>
                  <Message>{action.error.message}</Message>
                </Callout>
              )}
              {sending && <Progress aria-label="Import progress" value={Math.round(progress.share * 100)} animated />}
              <Group justify="space-between" wrap="nowrap">
                <Box c="dimmed" role="status" pl={4}>
                  {sending
                    ? `${count(progress.stored, "run")} stored. Keep this page open.`
                    : action.isError
                      ? "Resume sends only what is missing."
                      : (plan.fault ?? `${count(fileCount, "file")} to import. Nothing is stored yet.`)}
                </Box>
                <Button
                  flex="none"
                  loading={sending}
                  disabled={!plan.current || !(ticked.length || action.isError)}
                  onClick={() => rows && action.mutate({ rows, leftOut, planAgain, runOf })}
                >
                  {action.isError ? "Resume" : ticked.length ? `Import ${count(ticked.length, "run")}` : "Import"}
                </Button>
              </Group>
            </Stack>
          </Paper>
        </>
      )}
    </>
  );
}
