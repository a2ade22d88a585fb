import { useQuery } from "@tanstack/react-query";
import { useParams } from "@tanstack/react-router";
import { Message } from "@/components/ui/callout";
import { Loaded } from "@/components/ui/loaded";
import { Page } from "@/components/ui/page";
import { PlanForm } from "@/features/plans/plan-form";
import { builtInPlanQuery } from "@/features/plans/queries";

export default function PlanPage() {
  const plan = useQuery(builtInPlanQuery(useParams({ from: "/app/plans/$plan" }).plan));
  return (
    <Loaded query={plan}>
      {({ name, title, description, text }) => (
        <Page title={title} about={<Message>{description}</Message>}>
          <PlanForm draftKey={`built-in-${name}`} source={{ text, built_in: name }} />
        </Page>
      )}
    </Loaded>
  );
}
