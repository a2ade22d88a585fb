import { Text } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";
import { api, unwrap } from "@/api/client";
import { ErrorCallout, FailureCallout } from "@/components/ui/callout";
import { DataTable } from "@/components/ui/data-table";
import { DialogButton } from "@/components/ui/dialog-button";
import { TextLink } from "@/components/ui/links";
import { Section } from "@/components/ui/page";
import { Age, Aside, Status } from "@/components/ui/values";
import { useIsAdmin } from "@/features/accounts/queries";
import { bytes } from "@/features/hosts/facts";
import { CheckButton } from "@/features/hosts/host-check";
import { HostForm } from "@/features/hosts/host-form";
import { useJob } from "@/features/hosts/queries";
import { MISSING } from "@/lib/numbers";
import { listed } from "@/lib/words";
import { atServer, type Server } from "./queries";

/** A host name without its domain. An IP address stays whole. */
const shortName = (name: string) => (/^[\d.]+$/.test(name) ? name : name.split(".")[0]);

function Registration({ server, found }: { server: Server; found: string }) {
  const admin = useIsAdmin();
  const navigate = useNavigate();
  const [, host] = Object.entries(server.registered_hosts).find(([name]) => name === found) ?? [];
  if (host) {
    return (
      <TextLink to="/hosts/$host" params={{ host }}>
        {host}
      </TextLink>
    );
  }
  if (!admin) return MISSING;
  return (
    <DialogButton label="Register" title={`Register ${found}`} variant="filled" size="compact-xs">
      {() => (
        <HostForm
          preset={{ name: shortName(found), kind: "esxi", vsphere_server: server.id, vsphere_host: found }}
          onDone={({ name }) => void navigate({ to: "/hosts/$host", params: { host: name } })}
        />
      )}
    </DialogButton>
  );
}

export function FoundHosts({ server }: { server: Server }) {
  const check = useJob(() => unwrap(api.POST("/api/v1/vsphere-servers/{server}/check", atServer(server.id))));
  const { report, checked_at } = server;
  const failure = report?.failure ?? check.failure;
  const blocked = server.state === "needs_certificate";
  return (
    <Section
      title="Its hosts"
      about={
        checked_at && (
          <>
            Checked <Age of={checked_at} />
          </>
        )
      }
      actions={<CheckButton blocked={blocked} busy={check.busy || server.checking} onClick={() => check.start()} />}
    >
      <ErrorCallout error={check.error} />
      {failure && <FailureCallout title="The check failed" failure={failure} />}
      {report?.hosts.length ? (
        <DataTable
          name="hosts in vSphere"
          rows={report.hosts}
          rowKey={(host) => host.name}
          pageSize={25}
          searchText={(host) => listed(host.name, host.cluster)}
          columns={[
            {
              title: "Host",
              cell: (host) => (
                <>
                  <Text fw={500}>{host.name}</Text>
                  <Aside>{listed(host.product, host.cluster)}</Aside>
                  {!host.connected && <Status look="warning">Disconnected</Status>}
                </>
              ),
            },
            { title: "PMEM", cell: (host) => (host.pmem_bytes === 0 ? "None" : (bytes(host.pmem_bytes) ?? MISSING)) },
            { title: "In pmemdash", cell: (host) => <Registration server={server} found={host.name} /> },
          ]}
        />
      ) : (
        !failure && (
          <Text c="dimmed">
            {blocked
              ? "They are listed once the certificate is confirmed."
              : report
                ? "This user sees no host there."
                : "No result yet."}
          </Text>
        )
      )}
    </Section>
  );
}
