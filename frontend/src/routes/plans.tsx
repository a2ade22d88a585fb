import { useQuery } from "@tanstack/react-query";
import { useSearch } from "@tanstack/react-router";
import { ButtonLink } from "@/components/ui/links";
import { Loaded } from "@/components/ui/loaded";
import { Page, Section } from "@/components/ui/page";
import { ForMembers } from "@/features/accounts/only";
import { ExecutionTable } from "@/features/executions/execution-table";
import { executionsQuery } from "@/features/executions/queries";
import { Gallery } from "@/features/plans/gallery";
import { builtInPlansQuery } from "@/features/plans/queries";

export default function PlansPage() {
  const { study } = useSearch({ from: "/app/plans" });
  const plans = useQuery(builtInPlansQuery);
  const executions = useQuery(executionsQuery()).data ?? [];
  return (
    <Page
      title="Plans"
      about={`Pick a plan${study ? ` for ${study}` : ""}, bind your hosts, and come back to the finished figures.`}
      actions={
        <ForMembers>
          <ButtonLink to="/plans/new" search={{ study }} variant="default">
            Write your own
          </ButtonLink>
        </ForMembers>
      }
    >
      {executions.length > 0 && !study && (
        <Section title="Started">
          <ExecutionTable executions={executions} />
        </Section>
      )}
      <Loaded query={plans}>{(found) => <Gallery plans={found} study={study} />}</Loaded>
    </Page>
  );
}
