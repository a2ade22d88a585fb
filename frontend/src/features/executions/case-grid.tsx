import { Group } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import type { Schemas } from "@/api/types";
import { DataTable } from "@/components/ui/data-table";
import { Aside, type Look, LookIcon } from "@/components/ui/values";
import { listed } from "@/lib/words";
import classes from "./case-grid.module.css";

type Case = Schemas["CaseProgress"];
type Trial = Case["trials"][number];

const LOOKS: Record<Trial["status"], Look> = {
  pending: "waiting",
  running: "busy",
  succeeded: "good",
  failed: "error",
  skipped: "stopped",
};

function Square({ status, run_number: run, number }: Trial & { number: number }) {
  const name = listed(`Trial ${number}`, status, run && `run ${run}`);
  const shared = {
    className: classes.trial,
    title: name,
    "aria-label": name,
    children: <LookIcon look={LOOKS[status]} />,
  };
  return run ? <Link to="/runs/$run" params={{ run: String(run) }} {...shared} /> : <span role="img" {...shared} />;
}

/** A row for each case, with a square for each of its trials. */
export function CaseGrid({ cases }: { cases: Case[] }) {
  return (
    <DataTable
      name="cases by trials"
      rows={cases}
      searchText={(one) => `${one.experiment} ${one.name}`}
      columns={[
        {
          title: "Case",
          minWidth: 150,
          width: 420,
          cell: ({ name, experiment }) => (
            <>
              {name || experiment}
              {name && <Aside>{experiment}</Aside>}
            </>
          ),
        },
        {
          title: "Trials",
          cell: ({ trials, until }) => (
            <>
              <Group gap={4}>
                {trials.map((trial, place) => (
                  <Square key={place} {...trial} number={place + 1} />
                ))}
              </Group>
              {until && <Aside>{until}</Aside>}
            </>
          ),
        },
      ]}
    />
  );
}
