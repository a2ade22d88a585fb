import { Text } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { DataTable } from "@/components/ui/data-table";
import { TextLink } from "@/components/ui/links";
import { Age } from "@/components/ui/values";
import { count } from "@/lib/numbers";

export function StudyTable({ studies }: { studies: Schemas["StudyOut"][] }) {
  return (
    <DataTable
      name="studies"
      rows={studies}
      rowKey={(study) => study.id}
      pageSize={8}
      searchText={(study) => study.name}
      columns={[
        {
          title: "Study",
          cell: (study) => (
            <>
              <TextLink to="/compare" search={{ study: study.name }} fw={500}>
                {study.name}
              </TextLink>
              <Text size="xs" c="dimmed" lineClamp={1}>
                {study.notes}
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
