import { MultiSelect, NativeSelect, SimpleGrid } from "@mantine/core";
import { useState } from "react";
import type { Schemas } from "@/api/types";
import { Card, Folded } from "@/components/ui/page";
import type { CompareView } from "./view";

interface Choice {
  value: string;
  label: string;
}

/** A URL may name what the scope lacks. The control shows that all the same, never another choice in its place. */
function including(choices: Choice[], chosen: string | undefined): Choice[] {
  return choices.some((choice) => choice.value === (chosen ?? ""))
    ? choices
    : [{ value: chosen ?? "", label: chosen ?? "Choose…" }, ...choices];
}

interface Props {
  view: CompareView;
  options: Schemas["ComparisonOptions"];
  onChange: (change: CompareView) => void;
}

export function Controls({ view, options, onChange }: Props) {
  const [refined] = useState(Boolean(view.across?.length || view.where || view.ignore || view.source));
  const varying = options.labels.filter((option) => option.values.length > 1);
  const others = varying.filter((option) => option.label !== view.by);
  const sides = options.labels.find((option) => option.label === view.by)?.values ?? [];
  const sources = options.metrics.find((option) => option.metric.name === view.metric)?.sources ?? [];
  const same = (value: string) => ({ value, label: value });

  const one = (name: "metric" | "by" | "baseline" | "source", choices: Choice[], reset: CompareView = {}) => ({
    data: including(choices, view[name]),
    value: view[name] ?? "",
    onChange: (event: { target: { value: string } }) => onChange({ ...reset, [name]: event.target.value || undefined }),
  });
  const many = (name: "across" | "where" | "ignore", choices: string[]) => ({
    data: [...new Set([...choices, ...(view[name] ?? [])])],
    value: view[name] ?? [],
    onChange: (chosen: string[]) => onChange({ [name]: chosen }),
    searchable: true,
    limit: 200,
    nothingFoundMessage: "No such label varies",
  });

  return (
    <Card>
      <SimpleGrid cols={3} spacing={{ base: 6, sm: "sm" }}>
        <NativeSelect
          label="Metric"
          {...one(
            "metric",
            options.metrics.map(({ metric }) => ({ value: metric.name, label: metric.title })),
            { source: undefined },
          )}
        />
        <NativeSelect
          label="Compare by"
          {...one(
            "by",
            varying.map((option) => same(option.label)),
            { baseline: undefined },
          )}
        />
        <NativeSelect
          label="Baseline"
          {...one(
            "baseline",
            sides.map(({ value, name }) => ({ value, label: name })),
          )}
        />
      </SimpleGrid>
      <Folded title="Split, filter and pair" open={refined}>
        <SimpleGrid cols={{ base: 1, xs: 2, lg: 4 }} spacing="sm">
          <MultiSelect
            label="Split across"
            description="Case labels always split."
            {...many(
              "across",
              others.filter((option) => option.kind !== "case").map((option) => option.label),
            )}
          />
          <MultiSelect
            label="Only where"
            description="Keeps what has these labels."
            {...many(
              "where",
              varying.flatMap(({ label, values }) => values.map(({ value }) => `${label}=${value}`)),
            )}
          />
          <MultiSelect
            label="Ignore"
            description="Pairs cases that differ in these."
            {...many(
              "ignore",
              options.labels
                .filter((option) => option.kind === "case" && option.label !== view.by)
                .map((option) => option.label),
            )}
          />
          <NativeSelect
            label="Measured by"
            description="One tool serves both sides."
            {...one("source", [{ value: "", label: "The best source" }, ...sources.map(same)])}
          />
        </SimpleGrid>
      </Folded>
    </Card>
  );
}
