import { Group, SimpleGrid } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useParams } from "@tanstack/react-router";
import { Callout } from "@/components/ui/callout";
import { DialogButton } from "@/components/ui/dialog-button";
import { ButtonLink, TextLink } from "@/components/ui/links";
import { Loaded } from "@/components/ui/loaded";
import { Page, Section } from "@/components/ui/page";
import { Facts } from "@/components/ui/values";
import { ForMembers } from "@/features/accounts/only";
import { useIsAdmin } from "@/features/accounts/queries";
import { Databases } from "@/features/databases/databases";
import { environmentFacts, kindName } from "@/features/hosts/facts";
import { HostCheck } from "@/features/hosts/host-check";
import { HostForm } from "@/features/hosts/host-form";
import { HostKey } from "@/features/hosts/host-key";
import { Holder, HostStatus, keyHasChanged } from "@/features/hosts/host-status";
import { describeAccess, loginFacts } from "@/features/hosts/login-facts";
import { type Host, hostQuery } from "@/features/hosts/queries";
import { RemoveHost } from "@/features/hosts/remove-host";
import { Volumes } from "@/features/hosts/volumes";
import { HostQueue } from "@/features/queue/machine-queue";
import { ServiceProblem } from "@/features/status/problems";
import { Hypervisor } from "@/features/vms/hypervisor";

function HostDetail({ host }: { host: Host }) {
  const admin = useIsAdmin();
  const native = host.kind === "native";
  const target = native ? host.targets[0] : undefined;
  const server = host.vsphere_server && (
    <TextLink to="/vsphere/$server" params={{ server: host.vsphere_server }} underline="always">
      {host.vsphere_server}
    </TextLink>
  );
  return (
    <Page
      title={host.name}
      about={
        <Group gap="0 16px">
          <HostStatus host={host} />
          <span>{kindName(host)}</span>
          <Holder hold={host.hold} />
        </Group>
      }
      actions={
        <>
          {admin && (host.ssh || !native) && (
            <>
              <RemoveHost host={host} />
              <DialogButton label="Edit" title={`Edit ${host.name}`}>
                {(close) => <HostForm host={host} onDone={close} />}
              </DialogButton>
            </>
          )}
          {host.state !== "needs_host_key" && !keyHasChanged(host) && target && target.volumes.length > 0 && (
            <ForMembers>
              <ButtonLink to="/launch" search={{ target: target.name }}>
                Launch here
              </ButtonLink>
            </ForMembers>
          )}
        </>
      }
    >
      <ServiceProblem code="no_worker" site={host.site} />
      {host.state === "needs_certificate" && (
        <Callout tone="warning">
          <span>An admin must confirm the certificate of {server} before this host can be used.</span>
        </Callout>
      )}
      <HostKey owner={host} />
      {host.state !== "needs_host_key" && <HostQueue host={host.name} />}
      {target && <Volumes target={target} />}
      {host.hardware && <Hypervisor host={host} />}
      <SimpleGrid cols={{ base: 1, md: 2 }} style={{ alignItems: "start" }}>
        <HostCheck owner={host} />
        <Section title="Details">
          <Facts
            items={[
              ["vSphere server", server],
              ["Name there", host.vsphere_host],
              ...loginFacts(host.ssh),
              ["Guest login", host.guest_login && describeAccess(host.guest_login)],
              ["Machine", host.machine],
              ["Site", host.site],
              ["BIOS profile", host.bios_profile],
              ["Work directory", target?.work_dir],
              ...environmentFacts(target?.facts),
            ]}
          />
        </Section>
      </SimpleGrid>
      {target && <Databases target={target} />}
    </Page>
  );
}

export default function HostPage() {
  const host = useQuery(hostQuery(useParams({ from: "/app/hosts/$host" }).host));
  return <Loaded query={host}>{(found) => <HostDetail host={found} />}</Loaded>;
}
