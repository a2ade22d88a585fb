import { Text } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { DataTable } from "@/components/ui/data-table";
import { TextLink } from "@/components/ui/links";
import { Age } from "@/components/ui/values";
import { count } from "@/lib/numbers";

/** The first line of prose, without Markdown's commonest marks. */
function firstLine(notes: string): string {
  const line = notes.split("\n").find((one) => /^[^#|`<]/.test(one.trim())) ?? "";
  return line.slice(0, 300).replaceAll(/\*\*|`|\[|\]\([^)]*\)/g, "");
}

export function StudyTable({ studies, pageSize = 8 }: { studies: Schemas["StudyOut"][]; pageSize?: number }) {
  return (
    <DataTable
      name="studies"
      rows={studies}
      rowKey={(study) => study.id}
      pageSize={pageSize}
      searchText={(study) => study.name}
      columns={[
        {
          title: "Study",
          cell: (study) => (
            <>
              <TextLink to="/studies/$study" params={{ study: study.id }} fw={500}>
                {study.name}
              </TextLink>
              <Text size="xs" c="dimmed" lineClamp={1}>
                {firstLine(study.notes)}
              </Text>
            </>
          ),
        },
        {
          title: "Runs",
          numeric: true,
          cell: (study) => (
            <TextLink to="/runs" search={{ study: study.name }}>
              {count(study.run_count, "run")}
            </TextLink>
          ),
        },
        { title: "Last run", numeric: true, cell: (study) => study.last_run_at && <Age of={study.last_run_at} /> },
      ]}
    />
  );
}
