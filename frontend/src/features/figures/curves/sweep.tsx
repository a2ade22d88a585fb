import { Badge, Stack } from "@mantine/core";
import { useMemo } from "react";
import { DataTable } from "@/components/ui/data-table";
import type { ChartProps } from "../types";
import { meanColumn, nameColumn } from "./columns";
import { Panels } from "./panels";
import { curvesOf, joinNames, opener, panelsOf, spotName, spotsOf, trialsNote } from "./spots";
import { heatMapFigure, kneeFigure } from "./sweep-figures";

export function SweepChart(props: ChartProps) {
  const { data } = props;
  const [main, second] = data.metrics;
  const [x, y] = [data.spec.x ?? "", data.spec.y ?? ""];
  const curves = useMemo(() => curvesOf(data), [data]);
  const charts = useMemo(() => {
    if (!main) return [];
    return panelsOf(curves, Infinity).flatMap(({ name, curves }) => {
      const sweep = { curves, main, second, x, y };
      const map = { title: joinNames(name, "Heat map"), draw: heatMapFigure(sweep) };
      if (!second || !spotsOf(curves).some((spot) => spot.second)) return [map];
      const title = joinNames(name, `${second.title} against ${main.title}`);
      return [map, { title, draw: kneeFigure({ ...sweep, second }) }];
    });
  }, [curves, main, second, x, y]);
  if (!main) return null;
  const open = opener(props, curves);
  const spots = spotsOf(curves);
  const hasKnee = spots.some((spot) => spot.is_knee);
  const legend = [
    "Cell: mean of the trials, stronger for more, empty where not measured.",
    charts.length > 2 && "Each chart has its own scale.",
    second && "Whisker: standard deviation. Small dots: trials.",
    hasKnee && "Frame and ring: the knee.",
    trialsNote(spots),
  ];
  return (
    <Stack>
      <Panels name="Sweep chart" charts={charts} onPick={open} legend={legend.filter(Boolean).join(" ")} />
      <DataTable
        name="settings"
        rows={spots}
        pageSize={24}
        searchText={(spot) => `${spotName(spot)} ${spot.is_knee ? "knee" : ""}`}
        columns={[
          nameColumn("Setting"),
          hasKnee && {
            title: "Knee",
            header: null,
            cell: (spot) =>
              spot.is_knee && (
                <Badge variant="default" tt="none" miw="max-content">
                  Knee
                </Badge>
              ),
          },
          meanColumn(main, "side", open),
          second !== undefined && meanColumn(second, "second", open),
        ]}
      />
    </Stack>
  );
}
