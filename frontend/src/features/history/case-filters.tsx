import { Checkbox, Grid, Group } from "@mantine/core";
import { TextLink } from "@/components/ui/links";
import { SearchInput } from "@/components/ui/search-input";
import { LabelFilter } from "@/features/runs/label-filter";
import { StudySelect } from "@/features/studies/study-inputs";
import type { Filters } from "./view";

export function CaseFilters({ value, onChange }: { value: Filters; onChange: (change: Filters) => void }) {
  return (
    <>
      <Grid gutter="xs">
        <Grid.Col span={{ base: 12, md: 4.5 }}>
          <SearchInput
            name="Search cases"
            placeholder="Workload, label or machine"
            value={value.q}
            onChange={(q) => onChange({ q })}
          />
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 4.5 }}>
          <LabelFilter study={value.study} value={value.label} onChange={(label) => onChange({ label })} />
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 3 }}>
          <StudySelect none="All studies" value={value.study} onChange={(study) => onChange({ study })} />
        </Grid.Col>
      </Grid>
      <Group justify="space-between" gap="xs">
        <Checkbox
          label="Only cases with an open change point"
          checked={Boolean(value.open)}
          onChange={(event) => onChange({ open: event.target.checked ? "true" : undefined })}
        />
        {(value.run || value.trial) && (
          <Group gap="xs">
            {value.run ? `Only the cases of run ${value.run}.` : "Only the case of one trial."}
            <TextLink to="/history">Show all cases</TextLink>
          </Group>
        )}
      </Group>
    </>
  );
}
