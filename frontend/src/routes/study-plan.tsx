import { useQuery } from "@tanstack/react-query";
import { useParams } from "@tanstack/react-router";
import type { Schemas } from "@/api/types";
import { TextLink } from "@/components/ui/links";
import { Loaded } from "@/components/ui/loaded";
import { Page } from "@/components/ui/page";
import { Redirect } from "@/components/ui/redirect";
import { Age } from "@/components/ui/values";
import { PlanForm } from "@/features/plans/plan-form";
import { studyPlanQuery, useValidation } from "@/features/plans/queries";
import { Schedules } from "@/features/schedules/schedules";
import { type Study, studyQuery } from "@/features/studies/queries";

function Saved({ study, plan }: { study: Study; plan: Schemas["StudyPlanOut"] }) {
  const scales = useValidation(plan.text).data?.plan?.scales.map(({ name }) => name) ?? [];
  return (
    <Page
      title={`The plan of ${study.name}`}
      about={
        <>
          Saved <Age of={plan.updated_at} /> ·{" "}
          <TextLink to="/studies/$study" params={{ study: study.id }} underline="always">
            Back to the study
          </TextLink>
        </>
      }
    >
      <PlanForm draftKey={study.id} source={plan} ownStudy={study.name} />
      <Schedules study={study.id} scales={scales} />
    </Page>
  );
}

export default function StudyPlanPage() {
  const { study: wanted } = useParams({ from: "/app/studies/$study/plan" });
  const study = useQuery(studyQuery(wanted));
  const plan = useQuery(studyPlanQuery(wanted));
  return (
    <Loaded query={study}>
      {(found) => (
        <Loaded query={plan}>
          {(saved) =>
            saved ? <Saved study={found} plan={saved} /> : <Redirect to="/plans" search={{ study: found.name }} />
          }
        </Loaded>
      )}
    </Loaded>
  );
}
