import { SimpleGrid, Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Message } from "@/components/ui/callout";
import { DialogButton } from "@/components/ui/dialog-button";
import { IconPlus } from "@/components/ui/icons";
import { Loaded } from "@/components/ui/loaded";
import { Empty, Section } from "@/components/ui/page";
import { useIsAdmin } from "@/features/accounts/queries";
import type { Host } from "@/features/hosts/queries";
import { GuestTable } from "./guest-table";
import { Datastores, Hardware, Limits } from "./hardware";
import { Leftovers } from "./leftovers";
import { type Inventory, inventoryQuery, limitOn } from "./queries";
import { VmForm } from "./vm-form";
import { VmTable } from "./vm-table";

function Vms({ host, inventory }: { host: Host; inventory: Inventory }) {
  const admin = useIsAdmin();
  const obstacle = limitOn(inventory, "change_vms") ?? limitOn(inventory, "clone");
  return (
    <Section
      title="Virtual machines"
      about={obstacle ? <Message>{obstacle}</Message> : "Benchmarks run in those that are targets."}
      actions={
        admin && (
          <DialogButton
            label="New VM"
            title={`New VM on ${host.name}`}
            variant="filled"
            size="xs"
            leftSection={<IconPlus size={14} />}
            disabled={Boolean(obstacle)}
          >
            {() => <VmForm host={host} inventory={inventory} />}
          </DialogButton>
        )
      }
    >
      {inventory.vms.length ? <VmTable host={host} vms={inventory.vms} /> : <Empty title="It has no VMs" />}
    </Section>
  );
}

/** A KVM or ESXi host, as its last check found it. */
export function Hypervisor({ host }: { host: Host }) {
  return (
    <Loaded query={useQuery(inventoryQuery(host.name))}>
      {(inventory) => (
        <>
          {host.targets.length > 0 && (
            <Section title="Targets">
              <GuestTable targets={host.targets} />
            </Section>
          )}
          <Leftovers host={host.id} leftovers={inventory.leftovers} />
          <Vms host={host} inventory={inventory} />
          <SimpleGrid cols={{ base: 1, md: 2 }} style={{ alignItems: "start" }}>
            <Hardware inventory={inventory} />
            <Stack miw={0}>
              <Datastores inventory={inventory} />
              <Limits limits={inventory.limits} />
            </Stack>
          </SimpleGrid>
        </>
      )}
    </Loaded>
  );
}
