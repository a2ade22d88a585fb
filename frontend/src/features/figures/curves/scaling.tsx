import { Stack, Text } from "@mantine/core";
import { useMemo } from "react";
import { DataTable } from "@/components/ui/data-table";
import { Aside } from "@/components/ui/values";
import { formatQuantity, MISSING } from "@/lib/numbers";
import type { ChartProps } from "../types";
import { meanColumn, nameColumn } from "./columns";
import { Panels } from "./panels";
import { efficiencyInterval, efficiencyText, scalingFigure } from "./scaling-figure";
import { curvesOf, opener, panelsOf, type Spot, spotName, spotsOf, trialsNote } from "./spots";

export function ScalingChart(props: ChartProps) {
  const { data } = props;
  const [metric] = data.metrics;
  const label = data.spec.x ?? "Setting";
  const curves = useMemo(() => curvesOf(data), [data]);
  const charts = useMemo(
    () =>
      metric
        ? panelsOf(curves).map(({ name, curves: own }) => ({
            title: name,
            draw: scalingFigure(own, spotsOf(curves), metric, label),
          }))
        : [],
    [curves, metric, label],
  );
  if (!metric) return null;
  const open = opener(props, curves);
  const spots = spotsOf(curves);
  const hasIdeal = spots.some((spot) => spot.ideal !== null);
  const ideal = hasIdeal ? "Faint line: ideal scaling from the first point. Percent: scaling efficiency. " : "";
  return (
    <Stack>
      <Panels
        name="Scaling chart"
        charts={charts}
        onPick={open}
        legend={`Marker: mean of the trials. Whisker: standard deviation. Small dots: trials. ${ideal}${trialsNote(spots)}`}
      />
      <DataTable<Spot>
        name="points"
        rows={spots}
        pageSize={24}
        searchText={spotName}
        columns={[
          nameColumn(label),
          meanColumn(metric, "side", open),
          hasIdeal && {
            title: "Ideal",
            numeric: true,
            wide: true,
            cell: (spot) => formatQuantity(spot.ideal, metric.unit),
          },
          hasIdeal && {
            title: "Efficiency, 95% interval",
            numeric: true,
            cell: (spot) => (
              <>
                <Text span inherit fw={600}>
                  {efficiencyText(spot) ?? MISSING}
                </Text>
                <Aside>{efficiencyInterval(spot)}</Aside>
              </>
            ),
          },
        ]}
      />
    </Stack>
  );
}
