import { Grid, MultiSelect, NativeSelect, TextInput } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { IconSearch } from "@/components/ui/icons";
import { StudySelect } from "@/features/studies/study-inputs";
import type { Search } from "@/lib/search";
import { labelsQuery } from "./queries";
import { type RunStatusName, STATUSES, UNFINISHED } from "./status";

export type Filters = Search<"q" | "study" | "status", "label">;

const ACTIVE = "active";

/** The statuses that the `status` of a URL stands for. */
export const statusesOf = (status: string | undefined) =>
  status === ACTIVE ? UNFINISHED : status ? [status as RunStatusName] : undefined;

export function RunFilters({ value, onChange }: { value: Filters; onChange: (change: Filters) => void }) {
  const [typed, setTyped] = useState(value.q ?? "");
  useEffect(() => setTyped(value.q ?? ""), [value.q]);
  const search = useDebouncedCallback((q: string) => onChange({ q }), 250);
  const facets = useQuery(labelsQuery(value.study)).data ?? [];
  const pairs = facets.flatMap(({ key, values }) => values.map((one) => `${key}=${one.value}`));
  return (
    <Grid gutter="xs">
      <Grid.Col span={{ base: 12, md: 3.5 }}>
        <TextInput
          type="search"
          aria-label="Search runs"
          placeholder="Title, label, file or #number"
          leftSection={<IconSearch size={15} />}
          maxLength={200}
          value={typed}
          onChange={(event) => {
            setTyped(event.target.value);
            search(event.target.value);
          }}
        />
      </Grid.Col>
      <Grid.Col span={{ base: 12, md: 4 }}>
        <MultiSelect
          aria-label="Filter by label"
          placeholder="Filter by label"
          searchable
          limit={200}
          nothingFoundMessage="No such label"
          data={[...new Set([...pairs, ...(value.label ?? [])])]}
          value={value.label ?? []}
          onChange={(label) => onChange({ label })}
        />
      </Grid.Col>
      <Grid.Col span={{ base: 6, md: 2.5 }}>
        <StudySelect none="All studies" value={value.study} onChange={(study) => onChange({ study })} />
      </Grid.Col>
      <Grid.Col span={{ base: 6, md: 2 }}>
        <NativeSelect
          aria-label="Status"
          data={[
            { value: "", label: "Any status" },
            { value: ACTIVE, label: "Not finished" },
            ...Object.entries(STATUSES).map(([status, { name }]) => ({ value: status, label: name })),
          ]}
          value={value.status ?? ""}
          onChange={(event) => onChange({ status: event.target.value })}
        />
      </Grid.Col>
    </Grid>
  );
}
