import { useMemo } from "react";
import type { Labels, Schemas } from "@/api/types";
import type { Bar, Part as Segment } from "@/components/charts/bars";
import { unitAxis } from "@/components/charts/figure";
import { valueName } from "@/lib/labels";
import { formatQuantity } from "@/lib/numbers";
import { Part } from "../part";
import type { ChartProps, Opened } from "../types";
import { CellTable } from "./cell-table";
import { openedRow, ratioText } from "@/features/compare/cells";
import { Bars, byCase, type Drawn, sideBar, sideText } from "./marks";

type Side = Schemas["Side"];

const PART_LABELS = ["role", "device", "direction"];

function partName({ role, device, direction }: Labels): string {
  return [role, device, direction && `${direction}s`].filter(Boolean).join(" ") || "all I/O";
}

/** A stack for each side of each case. The total at its end is the API's, never a sum made here. */
function drawBreakdown(comparison: Schemas["Comparison"]): Drawn {
  const { metric, by, cells, totals, unpaired, split_by } = comparison;
  const { size, axis } = unitAxis(0, metric.unit);
  const caseLabels = split_by.filter((label) => label !== by && !PART_LABELS.includes(label));
  const caseOf = (labels: Labels) => JSON.stringify(caseLabels.map((label) => labels[label]));
  const caseName = (labels: Labels) =>
    totals.find((total) => caseOf(total.labels) === caseOf(labels))?.name ??
    caseLabels.flatMap((label) => (labels[label] ? `${label}=${valueName(label, labels[label])}` : [])).join(", ");
  const stacks = new Map<string, { name: string; bar: Bar & { parts: Segment[] } }>();
  const opens = new Map<string, Opened>();

  function stackOf(labels: Labels, side: Side) {
    const key = JSON.stringify([caseOf(labels), side.labels[by]]);
    const stack = stacks.get(key) ?? {
      name: caseName(labels),
      bar: { ...sideBar(key, side, comparison, null), text: "", parts: [] },
    };
    stacks.set(key, stack);
    return stack.bar;
  }
  function addPart(labels: Labels, side: Side, ratio: string, opened: Opened) {
    const bar = stackOf(labels, side);
    const name = partName(labels);
    const key = bar.key + name;
    if (opens.has(key)) return;
    opens.set(key, opened);
    const text = ratio || formatQuantity(side.value, metric.unit, side);
    const hover = [name, sideText(side, metric.unit), ratio].filter(Boolean).join("\n");
    bar.parts.push({ key, name, value: side.value / size, text, hover });
  }
  function setTotal(labels: Labels, side: Side, remark: string, opened: Opened) {
    const bar = stackOf(labels, side);
    const whole = sideBar(bar.key, side, comparison, size);
    Object.assign(bar, whole, { text: `${whole.text}   ${remark}`, trials: side.n > 1 ? whole.trials : [] });
    opens.set(bar.key, opened);
  }

  for (const cell of cells) {
    addPart(cell.labels, cell.baseline_side, "", openedRow(cell, metric));
    addPart(cell.labels, cell.side, cell.ratio === null ? "" : ratioText(cell), openedRow(cell, metric));
  }
  for (const { labels, side, name } of unpaired) addPart(labels, side, "", { title: name, metric, sides: [side] });
  for (const total of totals) {
    setTotal(total.labels, total.baseline_side, "baseline", openedRow(total, metric));
    setTotal(total.labels, total.side, total.ratio === null ? "no ratio" : ratioText(total), openedRow(total, metric));
  }
  return {
    chart: { groups: byCase([...stacks.values()]), axis: { ...axis, title: { text: metric.title } } },
    opens,
    legend: "Each part is a mean of the trials, with its ratio to the baseline’s. Dots: the trials’ totals.",
  };
}

export function BreakdownChart({ data, onOpen, compact }: ChartProps) {
  const [rates, ...others] = data.comparisons;
  const drawn = useMemo(() => rates && drawBreakdown(rates), [rates]);
  if (!rates || !drawn) return null;
  return (
    <>
      <Bars comparison={rates} drawn={drawn} onOpen={onOpen} />
      {!compact && <CellTable comparison={rates} onOpen={onOpen} />}
      {!compact &&
        others.map((comparison) => (
          <Part key={comparison.metric.name} title={comparison.metric.title} about={comparison.sentence}>
            <CellTable name={comparison.metric.title} comparison={comparison} onOpen={onOpen} />
          </Part>
        ))}
    </>
  );
}
