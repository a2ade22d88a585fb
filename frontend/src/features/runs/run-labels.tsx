import { Text } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { EditButton } from "@/components/ui/edit-button";
import { LabelList } from "@/components/ui/labels";
import { Section } from "@/components/ui/page";
import { PairsInput } from "@/components/ui/pairs-input";
import { ForMembers } from "@/features/accounts/only";
import { filledPairs, type Pair, repeatedKey } from "@/lib/labels";
import { LABELS } from "./pair-kinds";
import { useRunPatch } from "./queries";
import { RolesInput } from "./roles-input";

export function RunLabels({ run }: { run: Schemas["RunDetail"] }) {
  const saveLabels = useRunPatch(run.id, (pairs: Pair[]) => ({ labels: Object.fromEntries(filledPairs(pairs)) }));
  const saveRoles = useRunPatch(run.id, (roles: Schemas["RoleRule"][]) => ({ roles }));
  const devices = [...run.measurements, ...run.series].flatMap((row) => row.labels.device ?? []);
  const given: Pair[] = Object.entries(run.user_labels);
  return (
    <Section
      title="Labels"
      actions={
        <>
          {devices.length + run.roles.length > 0 && (
            <ForMembers>
              <EditButton
                button="Edit roles"
                title="Device roles"
                save="Save roles"
                value={run.roles}
                action={saveRoles}
              >
                {(draft, setDraft) => <RolesInput devices={devices} value={draft} onChange={setDraft} />}
              </EditButton>
            </ForMembers>
          )}
          <ForMembers>
            <EditButton<Pair[]>
              button="Edit labels"
              title="Edit labels"
              save="Save labels"
              value={given.length ? given : [["", ""]]}
              fault={repeatedKey}
              action={saveLabels}
            >
              {(draft, setDraft) => (
                <PairsInput
                  {...LABELS}
                  description="Those that people gave this run. They win over those from its files."
                  value={draft}
                  onChange={setDraft}
                />
              )}
            </EditButton>
          </ForMembers>
        </>
      }
    >
      {Object.keys(run.labels).length ? (
        <LabelList labels={run.labels} />
      ) : (
        <Text c="dimmed">
          {run.trials.some((trial) => Object.keys(trial.labels).length)
            ? "Its trials have no label in common."
            : "None yet. Comparisons group and pair runs by labels, such as platform and storage."}
        </Text>
      )}
    </Section>
  );
}
