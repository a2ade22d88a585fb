import type { Schemas } from "@/api/types";
import { DataTable } from "@/components/ui/data-table";
import { Section } from "@/components/ui/page";
import { Aside } from "@/components/ui/values";
import { DBMS } from "@/features/databases/queries";
import { listed } from "@/lib/words";

type Target = Schemas["RunTargetOut"];

function partOf({ part, serves, load }: Target): string {
  if (part === "client") return `Load client of ${serves}`;
  if (part === "neighbour") return `Neighbour, running ${load?.workload}`;
  return part === "idle" ? "Powered on, idle" : "Under test";
}

const detailOf = ({ database, volumes, load }: Target) =>
  listed(
    database && `${DBMS[database.dbms]} database ${database.name} at ${database.address}:${database.port}`,
    ...Object.entries(volumes).map(([role, { name }]) => `${role} on ${name}`),
    ...Object.entries(load?.params ?? {}).map(([name, value]) => value !== null && `${name}=${value}`),
  );

/** Who did what, in a run that had more than one target or an existing database. */
export function RunTargets({ targets }: { targets: Target[] }) {
  if (targets.length < 2 && !targets[0]?.database) return null;
  return (
    <Section title="Targets">
      <DataTable
        name="targets"
        rows={targets}
        columns={[
          { title: "Target", minWidth: 90, cell: (target) => target.name },
          {
            title: "Part",
            cell: (target) => (
              <>
                {partOf(target)}
                <Aside>{detailOf(target)}</Aside>
              </>
            ),
          },
        ]}
      />
    </Section>
  );
}
