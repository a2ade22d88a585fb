import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { ButtonLink } from "@/components/ui/links";
import { ForMembers } from "@/features/accounts/only";
import { DeleteRuns } from "@/features/bin/delete";
import { canCancel, isFinished } from "./status";

export function RunActions({ run }: { run: Schemas["RunDetail"] }) {
  const params = { path: { run: run.id } };
  const cancel = useAction(() => unwrap(api.POST("/api/v1/runs/{run}/cancel", { params })), ["runs"]);
  return (
    <>
      {isFinished(run) && <DeleteRuns runs={[run.id]} />}
      {canCancel(run) && (
        <ForMembers>
          <ConfirmButton
            label="Cancel run"
            question={`Cancel run ${run.number}?`}
            consequence="The benchmark is stopped on its host and its test files are removed. Its output so far is kept."
            action={cancel}
          />
        </ForMembers>
      )}
      <ForMembers>
        <ButtonLink variant="default" to="/launch" search={{ again: String(run.number) }}>
          Run again
        </ButtonLink>
      </ForMembers>
      {run.status === "succeeded" && run.trials.length > 0 && (
        <ButtonLink variant="default" to="/history" search={{ run: String(run.number) }}>
          History of this case
        </ButtonLink>
      )}
      {run.status === "succeeded" && (
        <ButtonLink to="/compare" search={{ study: run.study.name }}>
          Compare this study
        </ButtonLink>
      )}
    </>
  );
}
