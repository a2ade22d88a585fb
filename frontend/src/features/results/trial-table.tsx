import { Button } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { type Column, DataTable } from "@/components/ui/data-table";
import { LabelList } from "@/components/ui/labels";
import { Aside, Quantity, Status } from "@/components/ui/values";
import { WarningCount } from "@/features/findings/warning-count";
import { beyond } from "@/lib/labels";
import { count, MISSING } from "@/lib/numbers";
import { metricPlace, metricTitle, trialName } from "./metrics";

type Measurement = Schemas["MeasurementOut"];

const MOST_METRICS = 3;

interface Props {
  run: Schemas["RunDetail"];
  chosen: number;
  onChoose: (place: number) => void;
}

/** A run's trials side by side. A figure is shown only where it is one measurement: parts are not combined here. */
export function TrialTable({ run, chosen, onChoose }: Props) {
  const byCell = new Map<string, Measurement[]>();
  for (const row of run.measurements.filter((one) => one.layer === "whole")) {
    const key = `${row.trial} ${row.metric}`;
    if (!byCell.has(key)) byCell.set(key, []);
    byCell.get(key)?.push(row);
  }
  const single = [...byCell.values()].flatMap((rows) => (rows.length === 1 ? rows : []));
  const metrics = [...new Set(single.map((row) => row.metric))].sort((a, b) => metricPlace(a) - metricPlace(b));
  const trials = run.trials.map((trial, place) => ({ trial, place }));
  const metricColumn = (metric: string, order: number): Column<(typeof trials)[number]> => ({
    title: metricTitle(run, metric),
    numeric: true,
    wide: order > 0,
    cell({ trial }) {
      const [row, ...others] = byCell.get(`${trial.key} ${metric}`) ?? [];
      if (!row || trial.invalid_reason) return MISSING;
      return others.length ? <Aside>{count(others.length + 1, "value")}</Aside> : <Quantity of={row} unit={row.unit} />;
    },
  });
  return (
    <DataTable
      name="trials"
      rows={trials}
      rowKey={({ trial }) => trial.id}
      pageSize={12}
      searchText={({ trial, place }) => trialName(run, trial, place)}
      columns={[
        {
          title: "Trial",
          width: 80,
          cell: ({ place }) => (
            <Button
              size="compact-xs"
              variant={place === chosen ? "filled" : "default"}
              aria-pressed={place === chosen}
              onClick={() => onChoose(place)}
            >
              Trial {place + 1}
            </Button>
          ),
        },
        {
          title: "Labels",
          cell: ({ trial }) => (
            <>
              <LabelList labels={beyond(trial.labels, run.labels)} most={6} />
              {trial.invalid_reason && <Status look="error">Not valid</Status>}
              {trial.findings.some((one) => one.code === "outlier") && (
                <Status look="warning">Far from its fellows</Status>
              )}
              <WarningCount findings={trial.findings.filter((one) => one.code !== "outlier")} />
              {trial.excluded_reason && (
                <>
                  <Status look="stopped">Excluded</Status>
                  <Aside>{trial.excluded_reason}</Aside>
                </>
              )}
            </>
          ),
        },
        ...metrics.slice(0, MOST_METRICS).map(metricColumn),
      ]}
    />
  );
}
