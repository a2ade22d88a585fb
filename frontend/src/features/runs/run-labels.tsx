import { Text } from "@mantine/core";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { EditPairs } from "@/components/ui/edit-pairs";
import { LabelList } from "@/components/ui/labels";
import { Section } from "@/components/ui/page";
import type { Pair } from "@/lib/labels";
import { LABELS, ROLES } from "./pair-kinds";

export function RunLabels({ run }: { run: Schemas["RunDetail"] }) {
  const patch = (body: Schemas["RunPatch"]) =>
    unwrap(api.PATCH("/api/v1/runs/{run}", { params: { path: { run: run.id } }, body }));
  const saveLabels = useAction((pairs: Pair[]) => patch({ labels: Object.fromEntries(pairs) }), ["runs"]);
  const saveRoles = useAction(
    (pairs: Pair[]) => patch({ roles: pairs.map(([device, role]) => ({ device, role })) }),
    ["runs"],
  );
  return (
    <Section
      title="Labels"
      actions={
        <>
          <EditPairs
            {...ROLES}
            button="Edit roles"
            value={run.roles.map((rule) => [rule.device, rule.role])}
            action={saveRoles}
          />
          <EditPairs
            {...LABELS}
            button="Edit labels"
            description="Those that people gave this run. They win over those from its files."
            value={Object.entries(run.user_labels)}
            action={saveLabels}
          />
        </>
      }
    >
      {Object.keys(run.labels).length ? (
        <LabelList labels={run.labels} />
      ) : (
        <Text c="dimmed">None yet. Comparisons group and pair runs by labels, such as platform and storage.</Text>
      )}
    </Section>
  );
}
