import { Anchor, Button } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { ErrorCallout } from "@/components/ui/callout";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { Overtaken } from "@/components/ui/overtaken";
import { Section } from "@/components/ui/page";
import { Aside } from "@/components/ui/values";
import { YamlInput } from "@/components/ui/yaml-input";
import { PlanContents } from "./plan-contents";
import type { useValidation } from "./queries";
import type { Draft } from "./use-draft";

interface Props {
  draft: Draft;
  validation: ReturnType<typeof useValidation>;
  editing: boolean;
  onEditing: (editing: boolean) => void;
}

/** What a plan holds, in brief or as YAML to edit. */
export function PlanSource({ draft, validation: { data: checked, error }, editing, onEditing }: Props) {
  const discard = useMutation({ mutationFn: async () => draft.drop() });
  return (
    <Section
      title="The plan"
      about={draft.edited && "It has edits that are not saved."}
      actions={
        <>
          {draft.edited && (
            <ConfirmButton
              small
              label="Discard edits"
              question="Discard your edits?"
              consequence="The plan goes back to its saved text."
              action={discard}
            />
          )}
          <Button variant="default" size="compact-xs" onClick={() => onEditing(!editing)}>
            {editing ? "Hide the YAML" : "Edit the YAML"}
          </Button>
        </>
      }
    >
      <ErrorCallout error={error} />
      {draft.overtaken && <Overtaken what="plan" theirs={draft.saved} />}
      {editing || checked?.problems.length ? (
        <>
          <YamlInput name="The plan's YAML" text={draft.text} checked={checked} onChange={draft.edit} />
          <Aside>
            Edits stay in this browser until you save or start the plan. Its{" "}
            <Anchor inherit underline="always" href="/api/v1/plan-schema" target="_blank">
              JSON Schema
            </Anchor>{" "}
            describes every key.
          </Aside>
        </>
      ) : (
        checked?.plan && <PlanContents plan={checked.plan} />
      )}
    </Section>
  );
}
