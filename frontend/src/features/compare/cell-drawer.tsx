import { Drawer, Stack, Text, Title } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { DataTable } from "@/components/ui/data-table";
import { LabelList } from "@/components/ui/labels";
import { TextLink } from "@/components/ui/links";
import { Aside, Quantity } from "@/components/ui/values";
import { SideName } from "./cell-table";
import type { Row } from "./cells";

export function RunLink({ number }: { number: number }) {
  return (
    <TextLink to="/runs/$run" params={{ run: String(number) }} style={{ whiteSpace: "nowrap" }}>
      Run {number}
    </TextLink>
  );
}

function Trials({
  side,
  metric,
  isBaseline,
}: {
  side: Schemas["Side"];
  metric: Schemas["Metric"];
  isBaseline?: boolean;
}) {
  return (
    <Stack gap="xs">
      <Title order={3}>
        <SideName side={side} /> {isBaseline && "(baseline)"}
      </Title>
      <DataTable
        name={`trials of ${side.name}`}
        rows={side.trials}
        pageSize={10}
        columns={[
          { title: "Trial in", cell: (trial) => <RunLink number={trial.run_number} /> },
          { title: metric.title, numeric: true, cell: (trial) => <Quantity of={trial} unit={metric.unit} /> },
        ]}
      />
      <LabelList labels={side.labels} />
      {Object.entries(side.varying).map(([label, values]) => (
        <Aside key={label}>
          {label} varies: {values.map((value) => value || "none").join(", ")}
        </Aside>
      ))}
    </Stack>
  );
}

/** The runs behind one bar. */
export function CellDrawer({ row, metric, onClose }: { row?: Row; metric: Schemas["Metric"]; onClose: () => void }) {
  return (
    <Drawer
      opened={row !== undefined}
      onClose={onClose}
      position="right"
      title={row?.name || row?.side.name}
      overlayProps={{ backgroundOpacity: 0.25 }}
    >
      {row && (
        <Stack gap="xl">
          <Text>{row.sentence}</Text>
          <Trials side={row.side} metric={metric} />
          <Trials side={row.baseline_side} metric={metric} isBaseline />
        </Stack>
      )}
    </Drawer>
  );
}
