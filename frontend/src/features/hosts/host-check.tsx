import { Button, Text } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { ErrorCallout, FailureCallout, Message } from "@/components/ui/callout";
import { DataTable } from "@/components/ui/data-table";
import { IconRefresh } from "@/components/ui/icons";
import { Folded, Section } from "@/components/ui/page";
import { Age, Aside, Status } from "@/components/ui/values";
import { useIsAdmin } from "@/features/accounts/queries";
import { Findings } from "@/features/findings/findings";
import { type Host, isAtWork, isHost, startCheck, type Target, useJob } from "./queries";

const AWAITED: Record<string, string> = {
  needs_host_key: "the host key is confirmed",
  needs_certificate: "the certificate is confirmed",
  provisioning: "the VM is prepared",
};

export function CheckButton({ blocked, busy, onClick }: { blocked: boolean; busy: boolean; onClick: () => void }) {
  return (
    useIsAdmin() && (
      <Button
        variant="default"
        size="xs"
        leftSection={<IconRefresh size={14} />}
        disabled={blocked}
        loading={!blocked && busy}
        onClick={onClick}
      >
        Check now
      </Button>
    )
  );
}

function Contract({ checks }: { checks: Schemas["ContractCheck"][] }) {
  const passed = checks.filter((check) => check.passed).length;
  return (
    <Folded title={`Hypervisor contract: ${passed} of ${checks.length} checks passed`} open={passed < checks.length}>
      <DataTable
        name="contract checks"
        rows={checks}
        columns={[
          {
            title: "Check",
            cell: ({ name, detail }) => (
              <>
                {name}
                <Aside>
                  <Message>{detail}</Message>
                </Aside>
              </>
            ),
          },
          {
            title: "Result",
            cell: (check) => (
              <Status look={check.passed ? "good" : "error"}>{check.passed ? "Passed" : "Failed"}</Status>
            ),
          },
        ]}
      />
    </Folded>
  );
}

/** The last check of a host or of a guest. */
export function HostCheck({ owner }: { owner: Host | Target }) {
  const check = useJob(() => startCheck(owner));
  const { report, state } = owner;
  const checked_at = isHost(owner) && owner.checked_at;
  const checking = isHost(owner) ? owner.checking : isAtWork(owner) && owner.job?.kind === "check_target";
  const failure = isHost(owner) || !owner.offered_key ? (report?.failure ?? check.failure) : null;
  const limits = isHost(owner) ? owner.limits.map(({ reason }) => reason) : [];
  const awaited = AWAITED[state];
  return (
    <Section
      title="Check"
      about={
        report &&
        checked_at && (
          <>
            {report.reachable ? "Reached" : "Not reached"} <Age of={checked_at} />
          </>
        )
      }
      actions={<CheckButton blocked={Boolean(awaited)} busy={check.busy || checking} onClick={() => check.start()} />}
    >
      <ErrorCallout error={check.error} />
      {!report && <Text c="dimmed">{awaited ? `It starts by itself once ${awaited}.` : "No result yet."}</Text>}
      {failure && <FailureCallout title="The check failed" failure={failure} />}
      {report && <Findings findings={report.findings.filter(({ message }) => !limits.includes(message))} />}
      {report && report.contract.length > 0 && <Contract checks={report.contract} />}
      {report && report.tools.length > 0 && (
        <DataTable
          name="tools"
          rows={report.tools}
          columns={[
            {
              title: "Tool",
              cell: (tool) => (
                <>
                  {tool.name}
                  <Aside>{tool.purpose}</Aside>
                </>
              ),
            },
            {
              title: "Version",
              cell: (tool) =>
                tool.version ? (
                  <Status look="good">{tool.version}</Status>
                ) : (
                  <>
                    <Status look="warning">Not installed</Status>
                    {tool.install && (
                      <div>
                        <Message>{tool.install}</Message>
                      </div>
                    )}
                  </>
                ),
            },
          ]}
        />
      )}
    </Section>
  );
}
