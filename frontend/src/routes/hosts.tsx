import { Button, Group, Modal } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { DataTable } from "@/components/ui/data-table";
import { IconPlus } from "@/components/ui/icons";
import { StorageDot } from "@/components/ui/labels";
import { TextLink } from "@/components/ui/links";
import { Loaded } from "@/components/ui/loaded";
import { Card, Empty, Page } from "@/components/ui/page";
import { Aside } from "@/components/ui/values";
import { useIsAdmin } from "@/features/accounts/queries";
import { describeLogin } from "@/features/hosts/facts";
import { HostForm } from "@/features/hosts/host-form";
import { Holder, HostStatus } from "@/features/hosts/host-status";
import { type Host, hostsQuery } from "@/features/hosts/queries";

function HostTable({ hosts }: { hosts: Host[] }) {
  return (
    <DataTable
      name="hosts"
      rows={hosts}
      rowKey={(host) => host.id}
      pageSize={25}
      searchText={(host) => `${host.name} ${host.machine} ${host.site} ${host.ssh?.address ?? ""}`}
      columns={[
        {
          title: "Host",
          cell: (host) => (
            <>
              <TextLink to="/hosts/$host" params={{ host: host.name }} fw={500}>
                {host.name}
              </TextLink>
              <Aside>{host.ssh ? describeLogin(host.ssh) : "The machine that pmemdash runs on"}</Aside>
            </>
          ),
        },
        { title: "State", cell: (host) => <HostStatus host={host} /> },
        {
          title: "Volumes",
          wide: true,
          cell: (host) => (
            <Group gap="0 14px">
              {host.targets
                .flatMap((target) => target.volumes)
                .map((volume, place) => (
                  <span key={place}>
                    <StorageDot storage={volume.storage} /> {volume.name}
                  </span>
                ))}
            </Group>
          ),
        },
        { title: "Use", wide: true, cell: (host) => <Holder hold={host.hold} /> },
      ]}
    />
  );
}

export default function HostsPage() {
  const hosts = useQuery(hostsQuery);
  const admin = useIsAdmin();
  const navigate = useNavigate();
  const [registering, { open, close }] = useDisclosure();
  return (
    <Page
      title="Hosts"
      about="The machines that run benchmarks, one run at a time each."
      actions={
        admin && (
          <Button leftSection={<IconPlus size={16} />} onClick={open}>
            Register a host
          </Button>
        )
      }
    >
      <Card>
        <Loaded query={hosts}>
          {(found) =>
            found.length ? (
              <HostTable hosts={found} />
            ) : (
              <Empty
                title="No hosts yet"
                about="An admin can register any Linux machine that answers over SSH. It needs no agent, only fio."
              />
            )
          }
        </Loaded>
      </Card>
      <Modal opened={registering} onClose={close} title="Register a host" size="lg" closeOnClickOutside={false}>
        <HostForm onDone={({ name }) => void navigate({ to: "/hosts/$host", params: { host: name } })} />
      </Modal>
    </Page>
  );
}
