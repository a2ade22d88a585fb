import { Group } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useNavigate, useParams } from "@tanstack/react-router";
import { api, unwrap } from "@/api/client";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { DialogButton } from "@/components/ui/dialog-button";
import { Loaded } from "@/components/ui/loaded";
import { Page, Section } from "@/components/ui/page";
import { Facts } from "@/components/ui/values";
import { useIsAdmin } from "@/features/accounts/queries";
import { State } from "@/features/hosts/host-status";
import { fingerprintOf } from "@/features/hosts/login-facts";
import { ServiceProblem } from "@/features/status/problems";
import { Certificate } from "@/features/vsphere/certificate";
import { FoundHosts } from "@/features/vsphere/found-hosts";
import { atServer, type Server, serverQuery } from "@/features/vsphere/queries";
import { ServerForm } from "@/features/vsphere/server-form";
import { formatDay } from "@/lib/time";

function ServerDetail({ server }: { server: Server }) {
  const admin = useIsAdmin();
  const navigate = useNavigate();
  const remove = useMutation({
    mutationFn: () => unwrap(api.DELETE("/api/v1/vsphere-servers/{server}", atServer(server.id))),
    onSuccess: () => navigate({ to: "/hosts" }),
  });
  return (
    <Page
      title={server.name}
      about={
        <Group gap="0 16px">
          <State state={server.state} checking={server.checking} />
          {server.report?.product ?? "vSphere server"}
        </Group>
      }
      actions={
        admin && (
          <>
            <ConfirmButton
              label="Remove server"
              question={`Remove ${server.name}?`}
              consequence="Its password and its certificate are forgotten. Nothing in vSphere is touched."
              action={remove}
            />
            <DialogButton label="Edit" title={`Edit ${server.name}`}>
              {(close) => <ServerForm server={server} onDone={close} />}
            </DialogButton>
          </>
        )
      }
    >
      <ServiceProblem code="no_worker" site={server.site} />
      <Certificate server={server} />
      <FoundHosts server={server} />
      <Section title="Details">
        <Facts
          items={[
            ["Address", `${server.address}, port ${server.port}`],
            ["User", server.username],
            [
              "Trusts",
              server.ca_certificate ? "Certificates that its CA has signed" : fingerprintOf(server.certificate),
            ],
            ["Expires", server.certificate && formatDay(server.certificate.expires_at)],
            ["Site", server.site],
          ]}
        />
      </Section>
    </Page>
  );
}

export default function VsphereServerPage() {
  const server = useQuery(serverQuery(useParams({ from: "/app/vsphere/$server" }).server));
  return <Loaded query={server}>{(found) => <ServerDetail server={found} />}</Loaded>;
}
