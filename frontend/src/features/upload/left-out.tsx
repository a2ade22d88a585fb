import { Text } from "@mantine/core";
import { DataTable } from "@/components/ui/data-table";
import { TextLink } from "@/components/ui/links";
import { Section } from "@/components/ui/page";
import { count } from "@/lib/numbers";
import type { LeftOut } from "./use-plan";

export function LeftOutFiles({ files }: { files: LeftOut[] }) {
  if (!files.length) return null;
  return (
    <Section title={`${count(files.length, "file")} left out`}>
      <DataTable
        name="files left out"
        rows={files}
        pageSize={8}
        searchText={(file) => `${file.name} ${file.reason}`}
        columns={[
          { title: "File", minWidth: 140, cell: (file) => <Text>{file.name}</Text> },
          {
            title: "Why",
            cell: ({ reason, run_id }) => (
              <Text c="dimmed">
                {reason}{" "}
                {run_id && (
                  <TextLink to="/runs/$run" params={{ run: run_id }} target="_blank">
                    Open its run
                  </TextLink>
                )}
              </Text>
            ),
          },
        ]}
      />
    </Section>
  );
}
