import { Anchor, Group, NativeSelect, Text } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { type Column, DataTable } from "@/components/ui/data-table";
import { StorageDot } from "@/components/ui/labels";
import { TextLink } from "@/components/ui/links";
import { useOnPaper } from "@/components/ui/paper";
import { Aside, Quantity } from "@/components/ui/values";
import { specToSearch } from "@/features/compare/view";
import { fileUrl } from "@/features/results/file-url";
import { RunLink } from "@/features/runs/run-link";
import { formatQuantity } from "@/lib/numbers";

type Figure = Schemas["MigrationFigure"];
type Side = Schemas["TimelineSide"];

export function FigureValue({ figure }: { figure: Figure | undefined }) {
  return figure?.value == null ? (
    <Text span inherit c="dimmed" fs="italic">
      unknown
    </Text>
  ) : (
    <Text span inherit fw={500}>
      <Quantity of={{ ...figure, value: figure.value }} unit={figure.unit} />
    </Text>
  );
}

function Origin({ figure }: { figure: Figure | undefined }) {
  const onPaper = useOnPaper();
  if (onPaper || !figure?.artifact_id) return <Aside>{figure?.origin ?? figure?.artifact}</Aside>;
  return (
    <Aside>
      <Anchor inherit c="dimmed" underline="always" href={fileUrl(figure.artifact_id, true)} target="_blank">
        <span title={figure.artifact ?? undefined}>{figure.origin ?? figure.artifact}</span>
      </Anchor>
    </Aside>
  );
}

/** The figures of the migrations that are drawn: a row for each figure and a column for each side. */
export function FigureTable({ sides, request }: { sides: Side[]; request: Schemas["FigureRequest"] }) {
  const { study, batch, by, baseline, runs, where, across, ignore } = request;
  const scope = { study, batch, ...specToSearch({ by, baseline, runs, where, across, ignore }) };
  const find = (side: Side, row: Figure) => side.migration.figures.find((one) => one.metric === row.metric);
  const alone: Column<Figure>[] = [
    { title: "Value", numeric: true, width: 110, cell: (row) => <FigureValue figure={row} /> },
    { title: "Source", cell: (row) => <Origin figure={row} /> },
  ];
  const together = sides.map((side): Column<Figure> => ({
    title: side.key,
    minWidth: 150,
    header: (
      <>
        <Text span inherit c="var(--mantine-color-text)" fz="sm" fw={600}>
          {side.labels.storage && <StorageDot storage={side.labels.storage} />} {side.name}
        </Text>{" "}
        <RunLink number={side.run_number} />
      </>
    ),
    cell: (row) => (
      <>
        <FigureValue figure={find(side, row)} />
        <Origin figure={find(side, row)} />
      </>
    ),
  }));
  const compare: Column<Figure> = {
    title: "With intervals",
    control: true,
    numeric: true,
    cell: (row) =>
      sides.filter((side) => side.migration.counts && find(side, row)?.value != null).length > 1 && (
        <TextLink
          to="/compare"
          search={{ ...scope, chart: "values", metric: row.metric }}
          aria-label={`Compare: ${row.title}`}
        >
          Compare
        </TextLink>
      ),
  };
  return (
    <DataTable
      name="figures of the migration"
      rows={sides[0]?.migration.figures ?? []}
      rowKey={(row) => row.metric}
      columns={[
        { title: "Figure", minWidth: 110, width: sides.length > 1 ? 240 : 280, cell: (row) => row.title },
        ...(sides.length > 1 ? [...together, compare] : alone),
      ]}
    />
  );
}

const choiceName = ({ run_number, id, outcome, duration_s }: Schemas["MigrationChoice"]) =>
  [
    `Run ${run_number}, migration ${id}`,
    outcome !== "completed" && outcome,
    duration_s !== null && formatQuantity(duration_s, "s"),
  ]
    .filter(Boolean)
    .join(" · ");

/** A line is one real migration. Where a side has several, the reader says which. */
export function Picks({ sides, onChange }: { sides: Side[]; onChange: (picks: string[]) => void }) {
  if (sides.every((side) => side.choices.length < 2)) return null;
  const picks = sides.map((side) => side.key);
  return (
    <Group gap="xs">
      {sides.map(
        (side, place) =>
          side.choices.length > 1 && (
            <NativeSelect
              key={place}
              size="xs"
              label={sides.length > 1 ? `Migration drawn for ${side.name}` : "Migration drawn"}
              data={side.choices.map((choice) => ({ value: choice.key, label: choiceName(choice) }))}
              value={side.key}
              onChange={(event) => onChange(picks.with(place, event.target.value))}
            />
          ),
      )}
    </Group>
  );
}
