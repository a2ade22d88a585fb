import { ActionIcon, Anchor, Button, Stack } from "@mantine/core";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { ErrorCallout } from "@/components/ui/callout";
import { DataTable } from "@/components/ui/data-table";
import { IconDownload } from "@/components/ui/icons";
import { Section } from "@/components/ui/page";
import { Aside } from "@/components/ui/values";
import { ForMembers } from "@/features/accounts/only";
import { isChanging } from "@/features/runs/status";
import { formatQuantity } from "@/lib/numbers";
import { FileNotes, ReadAs, troubleFirst } from "./file-notes";
import { fileUrl } from "./file-url";
import { StoredHints } from "./stored-hints";

type File = Schemas["ArtifactOut"];

function Outcome({ file }: { file: File }) {
  if (file.error || file.format) return <ReadAs file={file} />;
  return <Aside>{file.purpose === "result" ? "not read yet" : "only kept"}</Aside>;
}

/** Raw files, with what the parser made of each. Those in trouble come first. */
function FileTable({ files }: { files: File[] }) {
  return (
    <DataTable
      name="files"
      rows={troubleFirst(files)}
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
              <FileNotes file={file} />
            </Stack>
          ),
        },
        { title: "Read as", width: 130, cell: (file) => <Outcome file={file} /> },
        { title: "Size", width: 90, numeric: true, wide: true, cell: (file) => formatQuantity(file.size_bytes, "B") },
        { title: "Hints", header: null, cell: (file) => file.purpose === "result" && <StoredHints file={file} /> },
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
        <ForMembers>
          <Button
            variant="default"
            size="xs"
            disabled={isChanging(run)}
            loading={parse.isPending}
            onClick={() => parse.mutate()}
          >
            Parse again
          </Button>
        </ForMembers>
      }
    >
      <ErrorCallout error={parse.error} />
      <FileTable files={run.artifacts} />
    </Section>
  );
}
