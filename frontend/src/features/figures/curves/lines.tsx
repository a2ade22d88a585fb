/** What distributions and series share: lines that lead to their runs. */
import { Group } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";
import type { Schemas } from "@/api/types";
import type { Column } from "@/components/ui/data-table";
import { RunLink } from "@/features/runs/run-link";
import { Named } from "./columns";

export type Line = Schemas["Line"] & { key: string };

/** A key holds for the same line at any zoom. Trials of one run can be alike in all but their order. */
export function withKeys(lines: Schemas["Line"][]): Line[] {
  const names = lines.map((line) => JSON.stringify([line.name, line.metric.name, line.run_numbers]));
  const nth = (place: number) => names.slice(0, place).filter((name) => name === names[place]).length;
  return lines.map((line, place) => ({ ...line, key: `${names[place]}${nth(place)}` }));
}

export function useRunOpener(lines: Line[]) {
  const navigate = useNavigate();
  return (key: string) => {
    const run = lines.find((line) => line.key === key)?.run_numbers[0];
    if (run !== undefined) void navigate({ to: "/runs/$run", params: { run: String(run) } });
  };
}

export const lineColumn = (title: string): Column<Line> => ({
  title,
  minWidth: 120,
  cell: (line) => <Named name={line.name} labels={line.labels} />,
});

export const runsColumn: Column<Line> = {
  title: "Runs",
  cell: (line) => (
    <Group gap="0 12px">
      {[...new Set(line.run_numbers)].map((run) => (
        <RunLink key={run} number={run} />
      ))}
    </Group>
  ),
};
