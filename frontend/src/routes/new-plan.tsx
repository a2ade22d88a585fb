import { Page } from "@/components/ui/page";
import { PlanForm } from "@/features/plans/plan-form";
import { STARTER } from "@/features/plans/starter";

export default function NewPlanPage() {
  return (
    <Page title="A new plan" about="Change this example, or paste a plan that you keep in git.">
      <PlanForm draftKey="new" source={STARTER} />
    </Page>
  );
}
