import { Group, SegmentedControl, Text, Title } from "@mantine/core";
import { useMemo } from "react";
import type { Schemas } from "@/api/types";
import { BETTER } from "@/components/charts/figure";
import { Plot } from "@/components/charts/plot";
import { Findings, Message } from "@/components/ui/callout";
import { LabelList } from "@/components/ui/labels";
import { Card } from "@/components/ui/page";
import { Aside } from "@/components/ui/values";
import { Caveats } from "./caveats";
import { CellDrawer } from "./cell-drawer";
import { CellTable } from "./cell-table";
import { rowsOf } from "./cells";
import { CHARTS } from "./charts";
import type { CompareView } from "./view";

type Display = Pick<CompareView, "chart" | "cell">;

interface Props {
  comparison: Schemas["Comparison"];
  display: Display;
  onChange: (change: Display) => void;
}

function Chart({ comparison, display, onChange }: Props) {
  const chart = CHARTS.find((one) => one.id === display.chart) ?? CHARTS[0];
  const draw = useMemo(() => chart.draw(comparison), [chart, comparison]);
  const { metric, source, cells } = comparison;
  return (
    <div>
      <Group justify="space-between" mb="xs">
        <div>
          <Title order={2}>
            {metric.title} by {comparison.by}
          </Title>
          <Aside>{[BETTER[metric.better], source && `measured by ${source}`].filter(Boolean).join(" · ")}</Aside>
        </div>
        <SegmentedControl
          aria-label="Chart"
          size="xs"
          data={CHARTS.map(({ id, name }) => ({ value: id, label: name }))}
          value={chart.id}
          onChange={(id) => onChange({ chart: id })}
        />
      </Group>
      <Plot
        name={`${chart.name} chart. The table below has its figures.`}
        draw={draw}
        onPick={(cell) => onChange({ cell })}
      />
      <Aside>
        {chart.legend} {cells.some((cell) => cell.side.bound ?? cell.baseline_side.bound) && "Hatched: a bound. "}
        Click a bar for its runs.
      </Aside>
    </div>
  );
}

/** A comparison in full: sentence, chart, table and caveats. It reads no URL, so any page can hold one. */
export function ComparisonFigure(props: Props) {
  const { comparison, display, onChange } = props;
  const rows = rowsOf(comparison);
  return (
    <>
      <Card>
        <Text fz={{ base: "lg", sm: 19 }} fw={500} lh={1.45} lts="-0.01em" maw="62em" role="status">
          <Message>{comparison.sentence}</Message>
        </Text>
        <Findings findings={comparison.findings} />
        {rows.length > 0 && (
          <>
            <Chart {...props} />
            <CellTable rows={rows} comparison={comparison} onOpen={(cell) => onChange({ cell })} />
            <Group gap={6}>
              <Aside>Equal in all trials:</Aside>
              <LabelList labels={comparison.common_labels} />
            </Group>
          </>
        )}
      </Card>
      <Caveats comparison={comparison} />
      <CellDrawer
        row={rows.find((row) => row.key === display.cell)}
        metric={comparison.metric}
        onClose={() => onChange({ cell: undefined })}
      />
    </>
  );
}
