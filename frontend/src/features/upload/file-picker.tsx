import "@mantine/dropzone/styles.css";
import { CloseButton, Stack, Text } from "@mantine/core";
import { Dropzone, type FileWithPath } from "@mantine/dropzone";
import { DataTable } from "@/components/ui/data-table";
import { IconUpload } from "@/components/ui/icons";
import { formatQuantity } from "@/lib/numbers";
import { pathOf } from "./send";

const identity = (file: FileWithPath) => `${pathOf(file)} ${file.size} ${file.lastModified}`;

export function FilePicker({ files, onChange }: { files: FileWithPath[]; onChange: (files: FileWithPath[]) => void }) {
  const add = (more: FileWithPath[]) =>
    onChange([...new Map([...files, ...more].map((file) => [identity(file), file])).values()]);
  return (
    <>
      <Dropzone onDrop={add} useFsAccessApi={false} inputProps={{ "aria-label": "Result files" }} bg="var(--page)">
        <Stack align="center" ta="center" gap={4} py={files.length ? "xs" : 64}>
          <IconUpload size={28} stroke={1.5} color="var(--mantine-color-anchor)" />
          <Text fw={600}>Drop files or a folder here, or click to choose</Text>
          <Text c="dimmed">fio, iostat, mpstat or perfmon. The format is detected.</Text>
        </Stack>
      </Dropzone>
      {files.length > 0 && (
        <DataTable
          name="chosen files"
          rows={files}
          rowKey={identity}
          pageSize={10}
          searchText={pathOf}
          columns={[
            { title: "File", cell: (file) => <Text>{pathOf(file)}</Text> },
            { title: "Size", numeric: true, cell: (file) => formatQuantity(file.size, "B") },
            {
              title: "Remove",
              header: null,
              width: 44,
              cell: (file) => (
                <CloseButton
                  size="sm"
                  display="flex"
                  aria-label={`Remove ${pathOf(file)}`}
                  onClick={() => onChange(files.filter((other) => other !== file))}
                />
              ),
            },
          ]}
        />
      )}
    </>
  );
}
