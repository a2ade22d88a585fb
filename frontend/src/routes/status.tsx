import { useQuery } from "@tanstack/react-query";
import { Callout } from "@/components/ui/callout";
import { ButtonLink } from "@/components/ui/links";
import { Loaded } from "@/components/ui/loaded";
import { Empty, Page, Section } from "@/components/ui/page";
import { Problems } from "@/features/status/problems";
import { statusQuery } from "@/features/status/queries";
import { ProcessTable, QueueTable } from "@/features/status/tables";

export default function StatusPage() {
  const query = useQuery(statusQuery);
  return (
    <Page title="Status" about={query.data && `pmemdash ${query.data.version}`}>
      <Loaded query={query}>
        {({ problems, queues, processes, now }) => (
          <>
            <Problems problems={problems} />
            {!problems.length && !query.error && (
              <Callout tone="good" title="All is well">
                The database and Redis answer, every queue has a worker, and a scheduler is running.
              </Callout>
            )}
            <Section
              title="Queues"
              about="A run waits for its machine, or for a worker."
              actions={
                <ButtonLink to="/queue" variant="default" size="compact-xs">
                  See who waits
                </ButtonLink>
              }
            >
              <QueueTable queues={queues} />
            </Section>
            <Section title="Workers and schedulers" about="One that falls silent is listed for an hour more.">
              {processes.length ? <ProcessTable processes={processes} now={now} /> : <Empty title="None is running" />}
            </Section>
          </>
        )}
      </Loaded>
    </Page>
  );
}
