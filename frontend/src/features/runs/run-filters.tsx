import { Anchor, Group, SimpleGrid, Text } from "@mantine/core";
import { SearchInput } from "@/components/ui/search-input";
import { SavedFilters } from "@/features/search/saved-filters";
import { filterOf, isFiltered, type RunsView, viewOf } from "@/features/search/view";
import { count } from "@/lib/numbers";
import { LabelFilter } from "./label-filter";

interface Props {
  view: RunsView;
  matching: number | undefined;
  onChange: (change: RunsView) => void;
}

export function RunFilters({ view, matching, onChange }: Props) {
  const filter = filterOf(view);
  return (
    <>
      <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="xs">
        <SearchInput
          name="Search runs"
          placeholder="Title, label, file or #number"
          value={view.q}
          onChange={(q) => onChange({ q })}
        />
        <LabelFilter study={view.study} value={view.label} onChange={(label) => onChange({ label })} />
      </SimpleGrid>
      <Group gap="xs" mih={30}>
        <Group gap="sm" mr="auto">
          <Text c="dimmed" aria-live="polite">
            {matching !== undefined && count(matching, "run") + (view.batch ? " of one batch" : "")}
          </Text>
          {isFiltered(filter) && (
            <Anchor component="button" onClick={() => onChange(viewOf({}))}>
              Clear the filters
            </Anchor>
          )}
        </Group>
        <SavedFilters filter={filter} onPick={onChange} />
      </Group>
    </>
  );
}
