import { Button, Group, Text, Textarea } from "@mantine/core";
import { api, unwrap } from "@/api/client";
import type { Schemas } from "@/api/types";
import { ErrorCallout } from "@/components/ui/callout";
import { EditButton } from "@/components/ui/edit-button";
import { ForMembers } from "@/features/accounts/only";
import { useHistoryAction } from "./queries";

type Change = Schemas["ChangePointOut"];

const CHOICES = {
  confirmed: {
    verb: "Confirm",
    meaning: "The change is real. It is no longer open, and the history is still measured against the old baseline.",
  },
  dismissed: {
    verb: "Dismiss",
    meaning: "This is noise or a fault of the measurement. It is no longer open, and the baseline stays.",
  },
  accepted: {
    verb: "Accept as the new baseline",
    meaning: "The change is here to stay. From now on the history is measured against the level after it.",
  },
};

function Choice({ change, status }: { change: Change; status: keyof typeof CHOICES }) {
  const { verb, meaning } = CHOICES[status];
  const params = { path: { change_id: change.id } };
  const decide = useHistoryAction((reason: string) => {
    const body = { status, reason: reason.trim() || null };
    return unwrap(api.PUT("/api/v1/change-points/{change_id}/decision", { params, body }));
  });
  return (
    <EditButton button={verb} title={verb} save={verb} value={change.reason ?? ""} action={decide}>
      {(reason, setReason) => (
        <>
          <Text>{meaning} The decision lasts through new data, and can be undone.</Text>
          <Textarea
            label="Reason"
            description="Optional"
            maxLength={2000}
            data-autofocus
            value={reason}
            onChange={(event) => setReason(event.target.value)}
          />
        </>
      )}
    </EditButton>
  );
}

/** What can be decided about a change point. A confirmed one can still become the baseline. */
export function Decision({ change }: { change: Change }) {
  const params = { path: { change_id: change.id } };
  const undo = useHistoryAction(() => unwrap(api.DELETE("/api/v1/change-points/{change_id}/decision", { params })));
  const isOpen = change.status === "open";
  return (
    <ForMembers>
      <Group gap="xs">
        {isOpen && <Choice change={change} status="confirmed" />}
        {isOpen && <Choice change={change} status="dismissed" />}
        {(isOpen || change.status === "confirmed") && <Choice change={change} status="accepted" />}
        {!isOpen && (
          <Button variant="default" size="compact-xs" loading={undo.isPending} onClick={() => undo.mutate()}>
            Undo
          </Button>
        )}
      </Group>
      <ErrorCallout error={undo.error} />
    </ForMembers>
  );
}
