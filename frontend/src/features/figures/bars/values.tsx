import { useMemo } from "react";
import type { Schemas } from "@/api/types";
import type { Bar } from "@/components/charts/bars";
import { shorten, unitAxis } from "@/components/charts/figure";
import { formatQuantity } from "@/lib/numbers";
import { ScaleControl } from "../scale-control";
import type { ChartProps, Opened } from "../types";
import { CellTable } from "./cell-table";
import { baselineName, openedRow, ratioText, type Row, rowsOf, timesLower } from "@/features/compare/cells";
import { Bars, byCase, type Drawn, sideBar } from "./marks";
import { ratioBar, rulesOf } from "./ratio";
import { OverallVerdict } from "./verdict";

function drawValues(comparison: Schemas["Comparison"], normalised: boolean): Drawn {
  const { metric, unpaired } = comparison;
  const rows = rowsOf(comparison);
  const values = [...rows.flatMap((row) => [row.value, row.baseline_value]), ...unpaired.map((one) => one.value)];
  const { size, axis } = unitAxis(Math.max(0, ...values), metric.unit);
  const bars: { name: string; bar: Bar }[] = [];
  const opens = new Map<string, Opened>();

  function add(name: string, bar: Bar, opened: Opened) {
    if (!opens.has(bar.key)) bars.push({ name, bar });
    opens.set(bar.key, opened);
  }
  function addAlone(name: string, side: Schemas["Side"], divisor: number | null, remark: string) {
    const bar = sideBar(JSON.stringify([name, side.labels, remark]), side, comparison, divisor);
    const text = normalised && divisor ? `1×   ${bar.text}` : bar.text;
    const isBound = bar.isBound && !normalised;
    add(
      name,
      { ...bar, text, isBound, detail: `${remark}   ${bar.detail}` },
      { title: name || side.name, metric, sides: [side] },
    );
  }
  function compared(row: Row): Bar {
    const reading = row.ratio === null ? "no ratio" : (timesLower(row, metric) ?? ratioText(row));
    const bar = sideBar(row.key, row.side, comparison, size);
    if (!normalised) return { ...bar, detail: `${reading}   ${bar.detail}` };
    const detail = `${formatQuantity(row.value, metric.unit, row.side)}   ${bar.detail}`;
    return { ...ratioBar(row, comparison), text: reading, detail, baselineTrials: [] };
  }

  for (const row of rows) {
    addAlone(row.name, row.baseline_side, normalised ? row.baseline_value : size, "baseline");
    add(row.name, compared(row), openedRow(row, metric));
  }
  for (const one of unpaired) addAlone(one.name, one.side, normalised ? null : size, "no partner");

  const title = shorten(metric.title, 40);
  return {
    chart: normalised
      ? {
          groups: byCase(bars),
          axis: { title: { text: `${title} relative to ${shorten(baselineName(rows), 24)}` }, ticksuffix: "×" },
          ...rulesOf(comparison, "1×"),
        }
      : { groups: byCase(bars), axis: { ...axis, title: { text: title } } },
    opens,
    legend: normalised
      ? "Bar: mean over the baseline’s mean. Whisker: 95% interval. Dots: trials."
      : "Bar: mean of the trials. Dots: trials.",
  };
}

export function ValuesChart({ data, onOpen, compact, normalised, onNormalise }: ChartProps) {
  const [comparison] = data.comparisons;
  const paired = Boolean(comparison?.cells.length);
  const relative = paired && Boolean(normalised);
  const drawn = useMemo(() => comparison && drawValues(comparison, relative), [comparison, relative]);
  if (!comparison || !drawn) return null;
  return (
    <>
      <OverallVerdict claim={comparison.claim} />
      {!compact && paired && onNormalise && <ScaleControl normalised={relative} onChange={onNormalise} />}
      <Bars comparison={comparison} drawn={drawn} onOpen={onOpen} />
      {!compact && <CellTable comparison={comparison} onOpen={onOpen} />}
    </>
  );
}
