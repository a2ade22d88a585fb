import { useQuery } from "@tanstack/react-query";
import { DialogButton } from "@/components/ui/dialog-button";
import { IconPlus } from "@/components/ui/icons";
import { Loaded } from "@/components/ui/loaded";
import { Card, Empty, Page, Section } from "@/components/ui/page";
import { useIsAdmin } from "@/features/accounts/queries";
import { HostTable } from "@/features/hosts/host-table";
import { hostsQuery } from "@/features/hosts/queries";
import { RegisterHost } from "@/features/hosts/register-host";
import { serversQuery } from "@/features/vsphere/queries";
import { ServerTable } from "@/features/vsphere/server-table";

export default function HostsPage() {
  const hosts = useQuery(hostsQuery);
  const servers = useQuery(serversQuery).data ?? [];
  const admin = useIsAdmin();
  return (
    <Page
      title="Hosts"
      about="The machines that run benchmarks, one run at a time each."
      actions={
        admin && (
          <DialogButton
            label="Register a host"
            title="Register a host"
            variant="filled"
            leftSection={<IconPlus size={16} />}
          >
            {() => <RegisterHost />}
          </DialogButton>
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
                about="An admin can register a Linux, Windows, KVM or ESXi host. It needs no agent."
              />
            )
          }
        </Loaded>
      </Card>
      {servers.length > 0 && (
        <Section title="vSphere servers" about="ESXi hosts are reached through these.">
          <ServerTable servers={servers} />
        </Section>
      )}
    </Page>
  );
}
