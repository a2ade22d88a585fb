import { Grid, NativeSelect } from "@mantine/core";
import { SearchInput } from "@/components/ui/search-input";
import { StudySelect } from "@/features/studies/study-inputs";
import type { Search } from "@/lib/search";
import { LabelFilter } from "./label-filter";
import { type RunStatusName, STATUSES, UNFINISHED } from "./status";

export type Filters = Search<"q" | "study" | "status", "label">;

const ACTIVE = "active";

/** The statuses that the `status` of a URL stands for. */
export const statusesOf = (status: string | undefined) =>
  status === ACTIVE ? UNFINISHED : status ? [status as RunStatusName] : undefined;

export function RunFilters({ value, onChange }: { value: Filters; onChange: (change: Filters) => void }) {
  return (
    <Grid gutter="xs">
      <Grid.Col span={{ base: 12, md: 3.5 }}>
        <SearchInput
          name="Search runs"
          placeholder="Title, label, file or #number"
          value={value.q}
          onChange={(q) => onChange({ q })}
        />
      </Grid.Col>
      <Grid.Col span={{ base: 12, md: 4 }}>
        <LabelFilter study={value.study} value={value.label} onChange={(label) => onChange({ label })} />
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
