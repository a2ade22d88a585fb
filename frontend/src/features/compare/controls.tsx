import {
  Box,
  Button,
  Checkbox,
  Group,
  MultiSelect,
  NativeSelect,
  Paper,
  SegmentedControl,
  SimpleGrid,
  Stack,
} from "@mantine/core";
import { Fragment, type ReactNode, useEffect, useRef, useState } from "react";
import type { Schemas } from "@/api/types";
import { Folded } from "@/components/ui/page";
import { PercentInput } from "@/components/ui/percent-input";
import type { ChartName } from "@/features/figures/types";
import { type Choice, same } from "@/lib/choices";
import { CHART_TYPES, chartType, type Field } from "./chart-types";
import classes from "./controls.module.css";
import { type CompareView, withChart } from "./view";

interface Props {
  view: CompareView;
  options: Schemas["ComparisonOptions"];
  /** Gets the whole view. */
  onChange: (view: CompareView) => void;
}

const labelsOf = (options: Schemas["LabelOption"][]) => options.map((option) => option.label);
const varyingIn = ({ labels }: Schemas["ComparisonOptions"]) => labels.filter((option) => option.values.length > 1);

/** A URL may name what the scope lacks. The control shows that all the same, never another choice in its place. */
function including(choices: Choice[], chosen: string | undefined): Choice[] {
  return choices.some((choice) => choice.value === (chosen ?? ""))
    ? choices
    : [{ value: chosen ?? "", label: chosen ?? "Choose…" }, ...choices];
}

function chooser({ view, onChange }: Props) {
  return (name: Field | "source", label: string, choices: Choice[], reset: CompareView = {}) => (
    <NativeSelect
      label={label}
      data={including(choices, view[name])}
      value={view[name] ?? ""}
      onChange={(event) => onChange({ ...view, ...reset, [name]: event.target.value || undefined })}
    />
  );
}

function Fields(props: Props) {
  const { view, options, onChange } = props;
  const one = chooser(props);
  const varying = varyingIn(options);
  const cases = varying.filter((option) => option.kind === "case" && option.label !== view.by);
  const numeric = labelsOf(varying.filter(({ values }) => values.every(({ value }) => /^-?\.?\d/.test(value))));
  const metrics = options.metrics.map(({ metric }) => ({ value: metric.name, label: metric.title }));
  const sides = options.labels.find((option) => option.label === view.by)?.values ?? [];
  const controls: Record<Field, ReactNode> = {
    metric: one("metric", "Metric", metrics, { source: undefined }),
    second_metric: one("second_metric", "Second metric", [
      ...(view.chart === "series" ? [{ value: "", label: "None" }] : []),
      ...metrics,
    ]),
    by: one("by", "Compare by", labelsOf(varying).map(same), {
      baseline: undefined,
      best_of: undefined,
      picks: undefined,
    }),
    baseline: one(
      "baseline",
      "Baseline",
      sides.map(({ value, name }) => ({ value, label: name })),
    ),
    best_of: one("best_of", "Each side at its best", [
      { value: "", label: "No, case by case" },
      ...labelsOf(cases).map((label) => ({ value: label, label: `At its best ${label}` })),
    ]),
    budget: (
      <PercentInput
        label="Overhead budget"
        placeholder="None"
        defaultValue={view.budget}
        onChange={(budget) => onChange({ ...view, budget })}
      />
    ),
    x: one("x", "X axis", numeric.map(same)),
    y: one("y", "Y axis", numeric.map(same)),
  };
  return (
    <div className={classes.fields}>
      {chartType(view.chart)?.fields.map((field) => (
        <Fragment key={field}>{controls[field]}</Fragment>
      ))}
    </div>
  );
}

function Filters(props: Props) {
  const { view, options, onChange } = props;
  const [refined] = useState(Boolean(view.across || view.where || view.ignore || view.source || view.apart));
  const varying = varyingIn(options);
  const others = options.labels.filter((option) => option.label !== view.by);
  const measured = options.metrics.filter((option) => !view.metric || option.metric.name === view.metric);
  const sources = [...new Set(measured.flatMap((option) => option.sources))];
  const many = (name: "across" | "where" | "ignore", choices: string[]) => ({
    data: [...new Set([...choices, ...(view[name] ?? [])])],
    value: view[name] ?? [],
    onChange: (chosen: string[]) => onChange({ ...view, [name]: chosen }),
    searchable: true,
    limit: 200,
    nothingFoundMessage: "No such label varies",
  });
  return (
    <Folded title="Split, filter and pair" open={refined}>
      <SimpleGrid cols={{ base: 1, xs: 2, lg: 4 }} spacing="sm">
        <MultiSelect
          label="Split across"
          description="Gives each of their values its own bar."
          {...many("across", labelsOf(others.filter((option) => option.kind !== "case" && option.values.length > 1)))}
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
          {...many("ignore", labelsOf(others.filter((option) => option.kind === "case")))}
        />
        {chooser(props)("source", "Measured by", [{ value: "", label: "The best source" }, ...sources.map(same)])}
      </SimpleGrid>
      <Checkbox
        label="The sides are meant to be measured at different times"
        checked={view.apart === "yes"}
        onChange={(event) => onChange({ ...view, apart: event.target.checked ? "yes" : undefined })}
      />
    </Folded>
  );
}

/** On a phone all but the chart type is folded away, so that the answer is on the first screen. */
export function Controls(props: Props) {
  const { view, onChange } = props;
  const [unfolded, setUnfolded] = useState(false);
  const picker = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const chosen = picker.current?.querySelector("input:checked")?.parentElement;
    if (chosen) picker.current?.scrollTo({ left: chosen.offsetLeft - chosen.offsetWidth });
  }, [view.chart]);
  return (
    <Paper component="section" aria-label="Controls" withBorder p={{ base: "xs", sm: "md" }} px={{ sm: "lg" }}>
      <Stack gap="sm">
        <Group gap="xs" wrap="nowrap">
          <Box ref={picker} className={classes.picker} flex={1}>
            <SegmentedControl
              aria-label="Chart"
              fullWidth
              miw="max-content"
              withItemsBorders={false}
              data={Object.entries(CHART_TYPES).map(([value, { name, about }]) => ({
                value,
                label: <span title={about}>{name}</span>,
              }))}
              value={view.chart ?? ""}
              onChange={(chart) => onChange(withChart(view, chart as ChartName))}
            />
          </Box>
          <Button
            hiddenFrom="sm"
            variant="default"
            px="sm"
            aria-expanded={unfolded}
            onClick={() => setUnfolded(!unfolded)}
          >
            Options
          </Button>
        </Group>
        <Stack gap="sm" visibleFrom={unfolded ? undefined : "sm"}>
          <Fields {...props} />
          <Filters {...props} />
        </Stack>
      </Stack>
    </Paper>
  );
}
