import { Button, TextInput } from "@mantine/core";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { ErrorCallout } from "@/components/ui/callout";
import { EditButton } from "@/components/ui/edit-button";
import { ForMembers } from "@/features/accounts/only";

const STALE = ["runs", "comparisons"];

const setReason = (trial_id: string, excluded_reason: string | null) =>
  unwrap(api.PATCH("/api/v1/trials/{trial_id}", { params: { path: { trial_id } }, body: { excluded_reason } }));

export function TakeBack({ trial, name }: { trial: string; name: string }) {
  const action = useAction(() => setReason(trial, null), STALE);
  return (
    <ForMembers>
      <Button
        variant="default"
        size="compact-xs"
        aria-label={`Take back ${name}`}
        loading={action.isPending}
        onClick={() => action.mutate()}
      >
        Take back
      </Button>
      <ErrorCallout error={action.error} />
    </ForMembers>
  );
}

/** Excludes a trial from every comparison, or takes it back. `name` says which, for screen readers. */
export function Exclusion({ trial, name }: { trial: Schemas["TrialOut"]; name: string }) {
  const action = useAction((reason: string) => setReason(trial.id, reason.trim()), STALE);
  if (trial.excluded_reason) return <TakeBack trial={trial.id} name={name} />;
  return (
    <ForMembers>
      <EditButton
        button="Exclude"
        name={`Exclude ${name}`}
        title={`Exclude ${name}`}
        save="Exclude"
        value=""
        action={action}
      >
        {(reason, setDraft) => (
          <TextInput
            label="Reason"
            description="Every figure that would have used the trial shows this. Nothing is deleted, and you can take it back."
            required
            pattern=".*\S.*"
            data-autofocus
            value={reason}
            onChange={(event) => setDraft(event.target.value)}
          />
        )}
      </EditButton>
    </ForMembers>
  );
}
