import { Stack } from "@mantine/core";
import { useMemo } from "react";
import { DataTable } from "@/components/ui/data-table";
import type { ChartProps } from "../types";
import { titleInLine } from "./axes";
import { meanColumn, nameColumn, ratioColumn } from "./columns";
import { Panels } from "./panels";
import { curvesOf, inParts, joinNames, opener, spotName, spotsOf, trialsNote } from "./spots";
import { sharesAxis, twoMetricsFigure } from "./two-metrics-figure";

const MOST_SIDES = 8;

const onWide = (column: ReturnType<typeof ratioColumn>) => column && { ...column, wide: true };

export function TwoMetricsChart(props: ChartProps) {
  const { data } = props;
  const [main, second] = data.metrics;
  const curves = useMemo(() => curvesOf(data), [data]);
  const charts = useMemo(() => {
    if (!main || !second) return [];
    return curves.flatMap(({ name, panel, points }) =>
      inParts(joinNames(panel, name), points, MOST_SIDES).map(([title, own]) => ({
        title,
        draw: twoMetricsFigure(own, spotsOf(curves), main, second),
      })),
    );
  }, [curves, main, second]);
  if (!main || !second) return null;
  const open = opener(props, curves);
  const spots = spotsOf(curves);
  const marks = sharesAxis(main, second)
    ? `Solid bar: ${titleInLine(main)}. Pale bar: ${titleInLine(second)}.`
    : `Bar: ${main.title}. Diamond: ${second.title}, on the right axis.`;
  const note = trialsNote(spots, "Hatched bar or triangle: a bound.");
  return (
    <Stack>
      <Panels
        name="Chart of two metrics"
        charts={charts}
        onPick={open}
        legend={`${marks} Whisker: standard deviation. Dots: trials. ${note}`}
      />
      <DataTable
        name="sides"
        rows={spots}
        pageSize={24}
        searchText={spotName}
        columns={[
          nameColumn(data.spec.by ?? "Side"),
          meanColumn(main, "side", open),
          onWide(ratioColumn("Ratio, 95% interval", data.comparisons, (spot) => [main.name, spot.side])),
          meanColumn(second, "second", open),
          onWide(ratioColumn(`Ratio of ${second.title}`, data.comparisons, (spot) => [second.name, spot.second])),
        ]}
      />
    </Stack>
  );
}
