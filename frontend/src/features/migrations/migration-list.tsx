import { Checkbox } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { DataTable } from "@/components/ui/data-table";
import { Aside, type Look, Status } from "@/components/ui/values";
import { FigureValue } from "@/features/figures/timeline/figure-table";
import { timeText } from "./times";

type Migration = Schemas["MigrationReport"];

const OUTCOMES: Record<Migration["outcome"], [Look, string]> = {
  running: ["waiting", "Not ended"],
  completed: ["good", "Completed"],
  failed: ["error", "Failed"],
  aborted: ["stopped", "Aborted"],
  unknown: ["warning", "End unknown"],
};

interface Props {
  migrations: Migration[];
  chosen: string[];
  onChange: (ids: string[]) => void;
}

const figure = (title: string, metric: string) => ({
  title,
  numeric: true,
  cell: ({ figures }: Migration) => <FigureValue figure={figures.find((one) => one.metric === metric)} />,
});

export function MigrationList({ migrations, chosen, onChange }: Props) {
  return (
    <DataTable
      name="migrations"
      rows={migrations}
      rowKey={({ id }) => id}
      pageSize={8}
      searchText={(one) => `${one.id} ${one.vm ?? ""} ${one.outcome} ${timeText(one.start, one.clock)}`}
      columns={[
        {
          title: "Migration",
          minWidth: 180,
          header: (
            <Checkbox
              label="All migrations"
              checked={chosen.length === migrations.length}
              indeterminate={chosen.length > 0 && chosen.length < migrations.length}
              onChange={() => onChange(chosen.length ? [] : migrations.map(({ id }) => id))}
            />
          ),
          cell: ({ id, vm, source, destination, why_not }) => (
            <Checkbox
              label={id}
              description={[vm, source && destination && `${source} to ${destination}`, why_not]
                .filter(Boolean)
                .join(" · ")}
              checked={chosen.includes(id)}
              onChange={(event) =>
                onChange(event.target.checked ? [...chosen, id] : chosen.filter((one) => one !== id))
              }
            />
          ),
        },
        {
          title: "Outcome",
          cell: ({ outcome, failure }) => (
            <>
              <Status look={OUTCOMES[outcome][0]}>{OUTCOMES[outcome][1]}</Status>
              <Aside>{failure}</Aside>
            </>
          ),
        },
        {
          title: "Start",
          numeric: true,
          cell: ({ start, first_seen, clock }) => (
            <>
              {start === null || (clock === "elapsed" && start === 0) ? (
                <FigureValue figure={undefined} />
              ) : (
                timeText(start, clock)
              )}
              {start === null && first_seen !== null && <Aside>first seen {timeText(first_seen, clock)}</Aside>}
            </>
          ),
        },
        figure("Duration", "migration_duration"),
        figure("Downtime", "migration_downtime"),
      ]}
    />
  );
}
