import { Button, Text } from "@mantine/core";
import { api, unwrap } from "@/api/client";
import { ErrorCallout, FailureCallout, Findings, Message } from "@/components/ui/callout";
import { DataTable } from "@/components/ui/data-table";
import { IconRefresh } from "@/components/ui/icons";
import { Section } from "@/components/ui/page";
import { Age, Aside, Status } from "@/components/ui/values";
import { useIsAdmin } from "@/features/accounts/queries";
import { type Host, useJob } from "./queries";

export function HostCheck({ host }: { host: Host }) {
  const admin = useIsAdmin();
  const check = useJob(() => unwrap(api.POST("/api/v1/hosts/{host}/check", { params: { path: { host: host.id } } })));
  const { report, checked_at } = host;
  const failure = report?.failure ?? check.failure;
  const blocked = host.state === "needs_host_key";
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
      actions={
        admin && (
          <Button
            variant="default"
            size="xs"
            leftSection={<IconRefresh size={14} />}
            disabled={blocked}
            loading={!blocked && (check.busy || host.checking)}
            onClick={() => check.start()}
          >
            Check now
          </Button>
        )
      }
    >
      <ErrorCallout error={check.error} />
      {!report && (
        <Text c="dimmed">{blocked ? "It starts by itself once the host key is confirmed." : "No result yet."}</Text>
      )}
      {failure && <FailureCallout title="The check failed" failure={failure} />}
      {report && <Findings findings={report.findings} />}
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
