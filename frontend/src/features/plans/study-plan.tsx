import { Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { ButtonLink } from "@/components/ui/links";
import { Folded, Section } from "@/components/ui/page";
import { ExecutionTable } from "@/features/executions/execution-table";
import { LatestExecution } from "@/features/executions/progress";
import { executionsQuery } from "@/features/executions/queries";
import { schedulesQuery } from "@/features/schedules/queries";
import type { Study } from "@/features/studies/queries";
import { formatMoment } from "@/lib/time";
import { ForMembers } from "@/features/accounts/only";
import { Claims } from "./claims";
import { studyPlanQuery } from "./queries";

function Planned({ study }: { study: Study }) {
  const executions = useQuery(executionsQuery(study.id)).data;
  const [latest, ...earlier] = executions ?? [];
  const times = useQuery(schedulesQuery(study.id)).data?.flatMap(({ next_times }) => next_times.slice(0, 1));
  const [next] = times?.sort((one, other) => Date.parse(one) - Date.parse(other)) ?? [];
  return (
    <>
      <Section
        title="Plan"
        about={next && `Next scheduled for ${formatMoment(next)}.`}
        actions={
          <ButtonLink to="/studies/$study/plan" params={{ study: study.id }} variant="default" size="compact-xs">
            <ForMembers otherwise="Show the plan">Edit, start or schedule</ForMembers>
          </ButtonLink>
        }
      >
        {latest ? (
          <LatestExecution id={latest.id} />
        ) : (
          executions && <Text c="dimmed">It has not been started yet.</Text>
        )}
        {earlier.length > 0 && (
          <Folded title="Earlier">
            <ExecutionTable executions={earlier} hideStudy />
          </Folded>
        )}
      </Section>
      {study.run_count > 0 && <Claims study={study.id} />}
    </>
  );
}

/** On a study's page: how far its plan is, and what became of its claims. */
export function StudyPlan({ study }: { study: Study }) {
  return useQuery(studyPlanQuery(study.id)).data && <Planned study={study} />;
}
