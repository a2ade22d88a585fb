import { Button, Text } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { Message } from "@/components/ui/callout";
import { DataTable } from "@/components/ui/data-table";
import { DialogButton } from "@/components/ui/dialog-button";
import { TextLink } from "@/components/ui/links";
import { Aside, Status } from "@/components/ui/values";
import { useIsAdmin } from "@/features/accounts/queries";
import { describeDevice, describeShape } from "@/features/hosts/facts";
import type { Host, Target } from "@/features/hosts/queries";
import { listed } from "@/lib/words";
import { addTarget, GuestForm } from "./guest-form";

type Vm = Schemas["VmOut"];

const POWER = { on: ["good", "On"], off: ["stopped", "Off"], suspended: ["waiting", "Suspended"] } as const;

export const Power = ({ vm: { power } }: { vm: Schemas["Vm"] }) => (
  <Status look={POWER[power][0]}>{POWER[power][1]}</Status>
);

export const Devices = ({ vm }: { vm: Schemas["Vm"] }) =>
  vm.devices.map((device) => <div key={device.key}>{describeDevice(device)}</div>);

/** One click if the host has a login for its guests. If not, or if that is refused, a form. */
function AsTarget({ host, vm }: { host: Host; vm: Vm }) {
  const admin = useIsAdmin();
  const navigate = useNavigate();
  const show = ({ name }: Target) => void navigate({ to: "/targets/$target", params: { target: name } });
  const add = useAction(() => addTarget(host, { vm: vm.id }).then(show), []);
  if (vm.target) {
    return (
      <TextLink to="/targets/$target" params={{ target: vm.target }}>
        {vm.target}
      </TextLink>
    );
  }
  if (vm.is_template) return <Aside>template</Aside>;
  if (!admin) return null;
  if (host.guest_login && !add.error) {
    return (
      <Button variant="default" size="compact-xs" loading={add.isPending} onClick={() => add.mutate()}>
        Make a target
      </Button>
    );
  }
  return (
    <>
      <DialogButton label="Make a target…" title={`Make ${vm.name} a target`} size="compact-xs">
        {() => <GuestForm of={{ host, vm }} onDone={show} />}
      </DialogButton>
      {add.error && (
        <Text size="xs" c="var(--mantine-color-error)" maw={240} role="alert">
          <Message>{add.error.message}</Message>
        </Text>
      )}
    </>
  );
}

export function VmTable({ host, vms }: { host: Host; vms: Vm[] }) {
  return (
    <DataTable
      name="VMs"
      rows={vms}
      rowKey={(vm) => vm.id}
      pageSize={15}
      searchText={(vm) => listed(vm.name, vm.target, ...vm.addresses)}
      columns={[
        {
          title: "VM",
          cell: (vm) => (
            <>
              <Text fw={500}>{vm.name}</Text>
              <Aside>{describeShape(vm)}</Aside>
            </>
          ),
        },
        {
          title: "Power",
          cell: (vm) => (
            <>
              <Power vm={vm} />
              <Aside>{listed(...vm.addresses)}</Aside>
            </>
          ),
        },
        {
          title: "NVDIMMs and disks",
          wide: true,
          cell: (vm) => (
            <Text component="div" size="xs">
              <Devices vm={vm} />
            </Text>
          ),
        },
        { title: "Target", cell: (vm) => <AsTarget host={host} vm={vm} /> },
      ]}
    />
  );
}
