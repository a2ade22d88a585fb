import { Progress, Text } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { Message } from "@/components/ui/callout";
import { DataTable } from "@/components/ui/data-table";
import { Section } from "@/components/ui/page";
import { Aside, Facts } from "@/components/ui/values";
import { bytes, type Fact, hardwareFacts } from "@/features/hosts/facts";
import { valueName } from "@/lib/labels";
import { MISSING } from "@/lib/numbers";
import { listed } from "@/lib/words";
import type { Inventory } from "./queries";

export function Hardware({ inventory: { hardware, free_memory_bytes } }: { inventory: Inventory }) {
  const { pmem, numa } = hardware;
  return (
    <Section title="Hardware">
      <Facts
        items={[
          ...hardwareFacts(hardware),
          ["Free PMEM", pmem.capacity_bytes ? bytes(pmem.free_bytes) : null],
          ["Free memory", bytes(free_memory_bytes)],
          ...numa.map(({ id, cpus, memory_bytes }): Fact => [
            `NUMA node ${id}`,
            listed(cpus && `CPU ids ${cpus}`, bytes(memory_bytes)),
          ]),
        ]}
      />
    </Section>
  );
}

function Room({ datastore: { name, capacity_bytes, free_bytes } }: { datastore: Schemas["Datastore"] }) {
  if (!capacity_bytes || free_bytes === null) return bytes(free_bytes) ?? MISSING;
  return (
    <>
      {bytes(free_bytes)} of {bytes(capacity_bytes)}
      <Progress
        size="xs"
        mt={4}
        aria-label={`Share of ${name} in use`}
        value={Math.round(100 * (1 - free_bytes / capacity_bytes))}
      />
    </>
  );
}

export function Datastores({ inventory: { datastores } }: { inventory: Inventory }) {
  return (
    <Section title="Datastores" about={!datastores.length && "It has none."}>
      {datastores.length > 0 && (
        <DataTable
          name="datastores"
          rows={datastores}
          pageSize={10}
          columns={[
            {
              title: "Name",
              cell: ({ name, type, medium, shared }) => (
                <>
                  <Text fw={500}>{name}</Text>
                  <Aside>
                    {listed(...new Set([type, medium && valueName("storage", medium)]), shared && "shared")}
                  </Aside>
                </>
              ),
            },
            { title: "Free", numeric: true, width: 170, cell: (datastore) => <Room datastore={datastore} /> },
          ]}
        />
      )}
    </Section>
  );
}

const ABILITIES: Record<Schemas["Limit"]["ability"], string> = {
  change_vms: "Change VMs",
  clone: "Create VMs",
  migrate: "Migrate VMs",
  pmem: "Give VMs PMEM",
  host_collectors: "Run host collectors",
  host_logs: "Read its logs",
};

export function Limits({ limits }: { limits: Schemas["Limit"][] }) {
  if (!limits.length) return null;
  return (
    <Section title="What it cannot do">
      <Facts items={limits.map(({ ability, reason }) => [ABILITIES[ability], <Message>{reason}</Message>])} />
    </Section>
  );
}
