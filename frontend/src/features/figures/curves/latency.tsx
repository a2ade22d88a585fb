import { Stack } from "@mantine/core";
import { useMemo } from "react";
import { DataTable } from "@/components/ui/data-table";
import { Folded } from "@/components/ui/page";
import type { ChartProps } from "../types";
import { Mean, Named, ratioColumn } from "./columns";
import { distributionFigure, percentilesFigure } from "./latency-figures";
import { lineColumn, runsColumn, useRunOpener, withKeys } from "./lines";
import { MOST_CURVES, withLooks } from "./looks";
import { Panels } from "./panels";
import { curvesOf, inParts, metricOf, opener, panelsOf, spotName, spotsOf, trialsNote, valuesOf } from "./spots";

export function LatencyChart(props: ChartProps) {
  const { data } = props;
  const curves = useMemo(() => curvesOf(data), [data]);
  const charts = useMemo(
    () =>
      panelsOf(curves).map(({ name, curves: own }) => ({
        title: name,
        draw: percentilesFigure(own, spotsOf(curves), data.metrics),
      })),
    [curves, data],
  );
  const open = opener(props, curves);
  const spots = spotsOf(curves).filter((spot) => spot.side);
  const zero = valuesOf(spots.map((spot) => spot.side)).some((value) => value <= 0);
  return (
    <Stack>
      <Panels
        name="Latency chart"
        charts={charts}
        onPick={open}
        legend={`Marker: mean of the trials. Whisker: standard deviation. Small dots: trials. ${trialsNote(spots)}${
          zero ? " A log axis has no zero, so zeros are only in the table." : ""
        }`}
      />
      {data.lines.length > 0 && <Distributions {...props} />}
      <DataTable
        name="latencies"
        rows={spots}
        pageSize={24}
        searchText={spotName}
        columns={[
          curves.some((curve) => curve.name || curve.panel) && {
            title: "Case",
            minWidth: 110,
            cell: (spot) => <Named name={spot.curve} under={spot.panel} labels={spot.side?.labels} />,
          },
          { title: "Metric", cell: (spot) => spot.name },
          {
            title: "Latency",
            numeric: true,
            cell(spot) {
              const metric = metricOf(data, spot);
              return (
                metric && <Mean side={spot.side} metric={metric} name={spotName(spot)} onOpen={() => open(spot.key)} />
              );
            },
          },
          ratioColumn("Ratio, 95% interval", data.comparisons, (spot) => [spot.metric, spot.side]),
        ]}
      />
    </Stack>
  );
}

function Distributions({ data, compact }: ChartProps) {
  const lines = useMemo(() => withKeys(data.lines), [data]);
  const charts = useMemo(
    () =>
      inParts("Whole distribution", lines, MOST_CURVES).map(([title, own]) => ({
        title,
        draw: distributionFigure(withLooks(own)),
      })),
    [lines],
  );
  return (
    <>
      <Panels
        name="Distribution chart"
        charts={charts}
        onPick={useRunOpener(lines)}
        legend="Line: the share of all the trials' operations that took longer. Further left is better. Click a line for its first run."
      />
      {!compact && (
        <Folded title="Runs behind the distributions">
          <DataTable name="distributions" rows={lines} pageSize={10} columns={[lineColumn("Case"), runsColumn]} />
        </Folded>
      )}
    </>
  );
}
