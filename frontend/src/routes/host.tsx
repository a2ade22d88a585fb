import { Button, Group, Modal, SimpleGrid, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useNavigate, useParams } from "@tanstack/react-router";
import { api, unwrap } from "@/api/client";
import type { Schemas } from "@/api/types";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { ButtonLink } from "@/components/ui/links";
import { Loaded } from "@/components/ui/loaded";
import { Page, Section } from "@/components/ui/page";
import { Facts } from "@/components/ui/values";
import { useIsAdmin } from "@/features/accounts/queries";
import { describeLogin, environmentFacts } from "@/features/hosts/facts";
import { HostCheck } from "@/features/hosts/host-check";
import { HostForm } from "@/features/hosts/host-form";
import { HostKey } from "@/features/hosts/host-key";
import { Holder, HostStatus, keyHasChanged } from "@/features/hosts/host-status";
import { type Host, hostQuery } from "@/features/hosts/queries";
import { Volumes } from "@/features/hosts/volumes";

function Manage({ host }: { host: Host }) {
  const navigate = useNavigate();
  const [editing, { open, close }] = useDisclosure();
  const remove = useMutation({
    mutationFn: () => unwrap(api.DELETE("/api/v1/hosts/{host}", { params: { path: { host: host.id } } })),
    onSuccess: () => navigate({ to: "/hosts" }),
  });
  return (
    <>
      <ConfirmButton
        label="Remove host"
        question={`Remove ${host.name}?`}
        consequence="Its credentials and its list of volumes are forgotten. Its runs and their results stay."
        action={remove}
      />
      <Button variant="default" onClick={open}>
        Edit
      </Button>
      <Modal opened={editing} onClose={close} title={`Edit ${host.name}`} size="lg" closeOnClickOutside={false}>
        <HostForm host={host} onDone={close} />
      </Modal>
    </>
  );
}

const pinnedKey = (login?: Schemas["LoginOut"] | null) =>
  login?.host_key && (
    <Text span ff="monospace" size="xs">
      {login.host_key.fingerprint}
    </Text>
  );

function HostDetail({ host }: { host: Host }) {
  const admin = useIsAdmin();
  const { ssh, targets } = host;
  const [target] = targets;
  return (
    <Page
      title={host.name}
      about={
        <Group gap="md">
          <HostStatus host={host} />
          <Holder hold={host.hold} />
        </Group>
      }
      actions={
        <>
          {admin && ssh && <Manage host={host} />}
          {host.state !== "needs_host_key" && !keyHasChanged(host) && target && target.volumes.length > 0 && (
            <ButtonLink to="/launch" search={{ target: target.name }}>
              Launch here
            </ButtonLink>
          )}
        </>
      }
    >
      <HostKey host={host} />
      {targets.map((one) => (
        <Volumes key={one.id} target={one} />
      ))}
      <SimpleGrid cols={{ base: 1, md: 2 }} style={{ alignItems: "start" }}>
        <HostCheck host={host} />
        <Section title="Details">
          <Facts
            items={[
              ["Login", ssh && `${describeLogin(ssh)}, by ${ssh.auth}${ssh.sudo ? ", with sudo" : ""}`],
              ["Pinned key", pinnedKey(ssh)],
              ["Jump host", ssh?.jump && describeLogin(ssh.jump)],
              ["Its pinned key", pinnedKey(ssh?.jump)],
              ["Machine", host.machine],
              ["Site", host.site],
              ["Work directory", target?.work_dir],
              ...environmentFacts(target?.facts),
            ]}
          />
        </Section>
      </SimpleGrid>
    </Page>
  );
}

export default function HostPage() {
  const host = useQuery(hostQuery(useParams({ from: "/app/hosts/$host" }).host));
  return <Loaded query={host}>{(found) => <HostDetail host={found} />}</Loaded>;
}
