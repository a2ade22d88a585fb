import { MultiSelect } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { labelsQuery } from "./queries";

interface Props {
  study: string | string[] | undefined;
  /** As `key=value`. */
  value: string[] | undefined;
  onChange: (pairs: string[]) => void;
}

/** Picks among the labels of a study's runs, or of all runs. */
export function LabelFilter({ study, value = [], onChange }: Props) {
  const facets = useQuery(labelsQuery(study)).data ?? [];
  const pairs = facets.flatMap(({ key, values }) => values.map((one) => `${key}=${one.value}`));
  return (
    <MultiSelect
      aria-label="Filter by label"
      placeholder="Filter by label"
      searchable
      limit={200}
      nothingFoundMessage="No such label"
      data={[...new Set([...pairs, ...value])]}
      value={value}
      onChange={onChange}
    />
  );
}
