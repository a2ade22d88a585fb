import { Stack } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { Facts } from "@/components/ui/values";

const lines = (items: string[]) =>
  items.length > 0 && (
    <Stack gap={2}>
      {items.map((item, place) => (
        <span key={place}>{item}</span>
      ))}
    </Stack>
  );

export function PlanContents({ plan }: { plan: Schemas["PlanOutline"] }) {
  return (
    <Facts
      items={[
        ["Workloads", plan.workloads.join(", ")],
        ["Experiments", lines(plan.experiments)],
        ["Figures", lines(plan.figures)],
        ["Claims", lines(plan.claims)],
      ]}
    />
  );
}
