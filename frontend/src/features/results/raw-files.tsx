import { ActionIcon, Anchor, Button, Stack, Text } from "@mantine/core";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { ErrorCallout, Message } from "@/components/ui/callout";
import { DataTable } from "@/components/ui/data-table";
import { EditPairs } from "@/components/ui/edit-pairs";
import { IconDownload } from "@/components/ui/icons";
import { Section } from "@/components/ui/page";
import { Aside, Status } from "@/components/ui/values";
import { HINTS } from "@/features/runs/pair-kinds";
import { isChanging } from "@/features/runs/status";
import type { Pair } from "@/lib/labels";
import { formatQuantity } from "@/lib/numbers";

type File = Schemas["ArtifactOut"];

export const fileUrl = (id: string, inline = false) => `/api/v1/artifacts/${id}/content${inline ? "?inline=true" : ""}`;

function Outcome({ file }: { file: File }) {
  if (file.error) return <Status look="error">Unreadable</Status>;
  if (file.format) return <Status look={file.warnings.length ? "warning" : "good"}>{file.format}</Status>;
  return <Aside>{file.purpose === "result" ? "not read yet" : "only kept"}</Aside>;
}

function Hints({ file }: { file: File }) {
  const params = { path: { artifact_id: file.id } };
  const save = useAction(
    (pairs: Pair[]) =>
      unwrap(api.PATCH("/api/v1/artifacts/{artifact_id}", { params, body: { hints: Object.fromEntries(pairs) } })),
    ["runs"],
  );
  const given = Object.entries(file.hints).flatMap(([name, value]): Pair[] =>
    value === null ? [] : [[name, String(value)]],
  );
  return <EditPairs {...HINTS} label={`Hints for ${file.name}`} button="Hints" value={given} action={save} />;
}

/** Raw files, with what the parser made of each. Those in trouble come first. */
export function FileTable({ files }: { files: File[] }) {
  const trouble = (file: File) => (file.error ? 2 : file.warnings.length ? 1 : 0);
  return (
    <DataTable
      name="files"
      rows={files.toSorted((one, other) => trouble(other) - trouble(one))}
      rowKey={(file) => file.id}
      pageSize={10}
      searchText={(file) => `${file.name} ${file.format ?? ""}`}
      columns={[
        {
          title: "File",
          minWidth: 190,
          cell: (file) => (
            <Stack gap={2} style={{ overflowWrap: "anywhere" }}>
              <Anchor href={fileUrl(file.id, true)} target="_blank" w="fit-content" title={`SHA-256 ${file.sha256}`}>
                {file.name}
              </Anchor>
              {file.error && (
                <Text size="xs" c="var(--mantine-color-error)">
                  <Message>{file.error}</Message>
                </Text>
              )}
              {file.warnings.map((warning, place) => (
                <Text key={place} size="xs" c="var(--warning)">
                  <Message>{warning}</Message>
                </Text>
              ))}
              {file.redacted && <Aside>Secrets were removed before it was stored.</Aside>}
            </Stack>
          ),
        },
        { title: "Read as", width: 130, cell: (file) => <Outcome file={file} /> },
        { title: "Size", width: 90, numeric: true, wide: true, cell: (file) => formatQuantity(file.size_bytes, "B") },
        { title: "Hints", header: null, width: 64, cell: (file) => file.purpose === "result" && <Hints file={file} /> },
        {
          title: "Download",
          header: null,
          width: 48,
          cell: (file) => (
            <ActionIcon
              component="a"
              href={fileUrl(file.id)}
              variant="default"
              display="flex"
              size="sm"
              aria-label={`Download ${file.name}`}
            >
              <IconDownload size={14} />
            </ActionIcon>
          ),
        },
      ]}
    />
  );
}

export function RawFiles({ run }: { run: Schemas["RunDetail"] }) {
  const params = { path: { run: run.id } };
  const parse = useAction(() => unwrap(api.POST("/api/v1/runs/{run}/parse", { params })), ["runs"]);
  return (
    <Section
      title="Raw files"
      actions={
        <Button
          variant="default"
          size="xs"
          disabled={isChanging(run)}
          loading={parse.isPending}
          onClick={() => parse.mutate()}
        >
          Parse again
        </Button>
      }
    >
      <ErrorCallout error={parse.error} />
      <FileTable files={run.artifacts} />
    </Section>
  );
}
