import { Box, Button, CloseButton, Group, Progress, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useMemo } from "react";
import { ErrorCallout } from "@/components/ui/callout";
import { DataTable } from "@/components/ui/data-table";
import { Section } from "@/components/ui/page";
import { Aside, Quantity, Status } from "@/components/ui/values";
import { FileNotes, ReadAs, troubleFirst } from "@/features/results/file-notes";
import { type Hints, HintsButton } from "@/features/results/hints";
import { ValueMapButton, ValueMapFields } from "@/features/results/value-map";
import { count } from "@/lib/numbers";
import { formatDay } from "@/lib/time";
import { FilePicker } from "./file-picker";
import { type Entry, fileKey } from "./inspection";
import type { Files } from "./use-files";

const MOST_FIGURES = 3;

function Figures({ entry: { trials = [], trial_count = 0, migration_count = 0 } }: { entry: Entry }) {
  const shown = trials.slice(0, MOST_FIGURES).filter((trial) => trial.headline || trial.invalid_reason);
  return (
    <>
      {shown.map(({ key, headline }) => (
        <div key={key}>
          {headline ? (
            <>
              <Text span size="xs" c="dimmed">
                {headline.title}
              </Text>{" "}
              <Quantity of={headline} unit={headline.unit} />
            </>
          ) : (
            <Status look="error">Not valid</Status>
          )}
        </div>
      ))}
      {migration_count > 0 && <div>{count(migration_count, "migration")}</div>}
      {trial_count > shown.length && (
        <Aside>{count(trial_count - shown.length, shown.length ? "more trial" : "trial")}</Aside>
      )}
    </>
  );
}

const dateOf = (entry: Entry) => !entry.error && (entry.measured_at ? formatDay(entry.measured_at) : "undated");

function Actions({ entry, files }: { entry: Entry; files: Files }) {
  const save = useMutation({ mutationFn: (hints: Hints) => files.hintOne(entry, hints) });
  const { name, hints, label_values = [] } = entry;
  return (
    <Group gap={6} justify="flex-end">
      {label_values.length > 0 && (
        <ValueMapButton file={name} value={hints} action={save}>
          {(draft, setDraft) => <ValueMapFields values={label_values} hints={draft} onChange={setDraft} />}
        </ValueMapButton>
      )}
      {entry.sha256 && <HintsButton subject={name} value={hints} action={save} />}
      <CloseButton size="sm" aria-label={`Remove ${name}`} onClick={() => files.remove(entry)} />
    </Group>
  );
}

function summary(entries: Entry[]): string {
  const unreadable = entries.filter((entry) => entry.error).length;
  const warned = entries.filter((entry) => !entry.error && entry.warnings?.length).length;
  const parts = [
    count(entries.length, "file"),
    unreadable && `${unreadable} unreadable`,
    warned && `${warned} with warnings, which labels such as storage may settle at the import`,
  ];
  return parts.filter(Boolean).join(" · ");
}

export function FilePreview({ files, locked }: { files: Files; locked: boolean }) {
  const { entries, hidden, share, busy } = files;
  const hintAll = useMutation({ mutationFn: files.hintAll });
  const rows = useMemo(() => troubleFirst(entries), [entries]);
  const some = entries.length > 0;
  return (
    <Box component="fieldset" disabled={busy || locked} m={0} p={0} bd={0} miw={0}>
      <Section
        title="Files"
        about={some && summary(entries)}
        actions={
          some && (
            <>
              <HintsButton subject="all files" button="Hints for all" value={files.common} action={hintAll} />
              <Button variant="default" size="compact-xs" onClick={files.clear}>
                Remove all
              </Button>
            </>
          )
        }
      >
        <FilePicker small={some} disabled={busy || locked} onAdd={files.add.mutate} />
        {share !== null && (
          <Stack gap={4}>
            <Progress aria-label="Reading progress" value={Math.round(share * 100)} animated />
            <Aside>Reading the files. Nothing is stored yet.</Aside>
          </Stack>
        )}
        <ErrorCallout error={files.add.error} />
        {hidden.length > 0 && (
          <Aside>
            Passed over {count(hidden.length, "hidden file")}: {hidden.slice(0, 3).join(", ")}
            {hidden.length > 3 && ", …"}
          </Aside>
        )}
        {some && (
          <DataTable
            name="chosen files"
            rows={rows}
            rowKey={(entry) => entry.from.path + fileKey(entry)}
            pageSize={8}
            searchText={(entry) => `${entry.name} ${entry.error ? "unreadable" : entry.format}`}
            columns={[
              {
                title: "File",
                cell: (entry) => (
                  <Stack gap={2} style={{ overflowWrap: "anywhere" }}>
                    <Text>{entry.name}</Text>
                    <FileNotes file={entry} />
                    <Box hiddenFrom="sm">
                      <ReadAs file={entry} />
                      <Figures entry={entry} />
                      <Aside>{dateOf(entry)}</Aside>
                    </Box>
                  </Stack>
                ),
              },
              { title: "Read as", wide: true, cell: (entry) => <ReadAs file={entry} /> },
              { title: "Figures", wide: true, numeric: true, cell: (entry) => <Figures entry={entry} /> },
              { title: "Date", wide: true, numeric: true, cell: (entry) => <Aside>{dateOf(entry)}</Aside> },
              {
                title: "Actions",
                header: null,
                minWidth: 104,
                cell: (entry) => <Actions entry={entry} files={files} />,
              },
            ]}
          />
        )}
      </Section>
    </Box>
  );
}
