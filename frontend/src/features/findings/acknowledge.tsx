import { Button, Text, TextInput } from "@mantine/core";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import { ErrorCallout, Message } from "@/components/ui/callout";
import { EditButton } from "@/components/ui/edit-button";
import { ForMembers } from "@/features/accounts/only";
import type { Finding } from "./words";

/** Where an acknowledgement is kept. */
export type Subject = { run: string } | { study: string };

const STALE = ["runs", "comparisons"];

export const studySubject = (study: string | null | undefined) => (study ? { study } : undefined);

export function Acknowledge({ finding: { code, message }, subject }: { finding: Finding; subject: Subject }) {
  const action = useAction((reason: string) => {
    const body = { code, message, reason };
    return unwrap(
      "run" in subject
        ? api.POST("/api/v1/runs/{run}/acknowledgements", { params: { path: subject }, body })
        : api.POST("/api/v1/studies/{study}/acknowledgements", { params: { path: subject }, body }),
    );
  }, STALE);
  const title = `Acknowledge ${code}`;
  const reach = "run" in subject ? "on this run and in its figures" : "throughout this study";
  return (
    <ForMembers>
      <EditButton button="Acknowledge" name={title} title={title} save="Acknowledge" value="" action={action}>
        {(reason, setDraft) => (
          <>
            <Text>
              <Message>{message}</Message>
            </Text>
            <TextInput
              label="Reason"
              description={`The finding stays in sight ${reach}, with your name and this reason. If it changes, it is a warning again.`}
              required
              pattern=".*\S.*"
              maxLength={2000}
              data-autofocus
              value={reason}
              onChange={(event) => setDraft(event.target.value)}
            />
          </>
        )}
      </EditButton>
    </ForMembers>
  );
}

export function Withdraw({ id, code }: { id: string; code: string }) {
  const params = { path: { acknowledgement_id: id } };
  const action = useAction(
    () => unwrap(api.DELETE("/api/v1/acknowledgements/{acknowledgement_id}", { params })),
    STALE,
  );
  return (
    <ForMembers>
      <Button
        variant="default"
        size="compact-xs"
        flex="none"
        aria-label={`Withdraw the acknowledgement of ${code}`}
        loading={action.isPending}
        onClick={() => action.mutate()}
      >
        Withdraw
      </Button>
      <ErrorCallout error={action.error} />
    </ForMembers>
  );
}
