import { Autocomplete, type AutocompleteProps, NativeSelect } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { studiesQuery } from "./queries";

/** Names a study, which may be a new one. */
export function StudyInput(props: AutocompleteProps) {
  const names = useQuery(studiesQuery).data?.map((study) => study.name);
  return (
    <Autocomplete
      label="Study"
      description="The runs of a study are compared together. A new name creates one."
      required
      data={names}
      limit={20}
      {...props}
    />
  );
}

interface Props {
  /** A name or an id. */
  value: string | undefined;
  onChange: (name: string | undefined) => void;
  /** What no study means here. */
  none: string;
}

/** Picks a study that exists. */
export function StudySelect({ value, onChange, none }: Props) {
  const studies = useQuery(studiesQuery).data ?? [];
  const chosen = studies.find((study) => study.id === value)?.name ?? value;
  const names = new Set([...studies.map((study) => study.name), ...(chosen ? [chosen] : [])]);
  return (
    <NativeSelect
      aria-label="Study"
      maw={280}
      data={[{ value: "", label: none }, ...names]}
      value={chosen ?? ""}
      onChange={(event) => onChange(event.target.value || undefined)}
    />
  );
}
