import { Checkbox, MultiSelect, NativeSelect, SimpleGrid } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Schemas } from "@/api/types";
import { ErrorCallout } from "@/components/ui/callout";
import { Folded } from "@/components/ui/page";
import { PercentInput } from "@/components/ui/percent-input";
import { optionsQuery } from "@/features/compare/queries";
import { studiesQuery } from "@/features/studies/queries";
import { same, withChosen } from "@/lib/choices";
import { joinPair } from "@/lib/labels";
import { type GateView, YES } from "./view";

interface Props {
  batch: string;
  view: GateView;
  /** Gets what changed. */
  onChange: (part: GateView) => void;
}

type Labels = Schemas["LabelOption"][];

const pairsIn = (labels: Labels) =>
  labels.flatMap(({ label, values }) => values.map(({ value }) => joinPair([label, value])));

function Filters({ view, onChange, labels }: Omit<Props, "batch"> & { labels: Labels }) {
  const [refined] = useState(
    Boolean(view.where || view["baseline-where"] || view.across || view.ignore || view["all-cases"]),
  );
  const baseline = useQuery({ ...optionsQuery({ study: view.against }), enabled: Boolean(view.against) });
  const theirs = baseline.data?.labels ?? [];
  const names = (isCase: boolean) =>
    [...labels, ...theirs].filter(({ kind }) => (kind === "case") === isCase).map(({ label }) => label);
  const many = (name: "where" | "baseline-where" | "across" | "ignore", choices: string[]) => ({
    data: [...new Set([...choices, ...(view[name] ?? [])])],
    value: view[name] ?? [],
    onChange: (chosen: string[]) => onChange({ [name]: chosen }),
    searchable: true,
    limit: 200,
  });
  return (
    <Folded title="Split, filter and pair" open={refined}>
      <SimpleGrid cols={{ base: 1, xs: 2, lg: 4 }} spacing="sm">
        <MultiSelect label="Split across" {...many("across", names(false))} />
        <MultiSelect label="Only where" {...many("where", pairsIn(labels))} />
        <MultiSelect label="Baseline only where" {...many("baseline-where", pairsIn(theirs))} />
        <MultiSelect label="Ignore" {...many("ignore", names(true))} />
      </SimpleGrid>
      <Checkbox
        label="Require every case of the baseline"
        checked={view["all-cases"] === YES}
        onChange={(event) => onChange({ "all-cases": event.target.checked ? YES : undefined })}
      />
    </Folded>
  );
}

/** The baseline study, the metrics and the tolerance. */
export function GateControls({ batch, view, onChange }: Props) {
  const studies = useQuery(studiesQuery).data ?? [];
  const options = useQuery(optionsQuery({ batch }));
  const metrics = options.data?.metrics.map(({ metric }) => ({ value: metric.name, label: metric.title })) ?? [];
  const unknown = (view.metric ?? []).filter((name) => !metrics.some((one) => one.value === name));
  return (
    <>
      <ErrorCallout error={options.error} />
      <SimpleGrid cols={{ base: 1, sm: 3 }} spacing="sm">
        <NativeSelect
          label="Baseline study"
          data={withChosen(
            studies.map(({ name }) => same(name)),
            view.against ?? "",
            "Choose…",
          )}
          value={view.against ?? ""}
          onChange={(event) => onChange({ against: event.target.value || undefined })}
        />
        <MultiSelect
          label="Metrics"
          searchable
          data={[...metrics, ...unknown.map(same)]}
          value={view.metric ?? []}
          onChange={(metric) => onChange({ metric })}
          nothingFoundMessage="The batch has no such metric"
        />
        <PercentInput
          label="Tolerance"
          placeholder="How much worse it may be"
          defaultValue={view.tolerance}
          onChange={(tolerance) => onChange({ tolerance })}
        />
      </SimpleGrid>
      <Filters view={view} onChange={onChange} labels={options.data?.labels ?? []} />
    </>
  );
}
