import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { ButtonLink } from "@/components/ui/links";
import { migrationSearch } from "@/features/launch/migration";
import { placesSearch } from "@/features/launch/place";
import { joinPair } from "@/lib/labels";
import { canCancel, isFinished } from "./status";

export function RunActions({ run }: { run: Schemas["RunDetail"] }) {
  const params = { path: { run: run.id } };
  const cancel = useAction(() => unwrap(api.POST("/api/v1/runs/{run}/cancel", { params })), ["runs"]);
  return (
    <>
      {canCancel(run) && (
        <ConfirmButton
          label="Cancel run"
          question={`Cancel run ${run.number}?`}
          consequence="The benchmark is stopped on its host and its test files are removed. Its output so far is kept."
          action={cancel}
        />
      )}
      {isFinished(run) && run.targets.length > 0 && run.workload && (
        <ButtonLink
          variant="default"
          to="/launch"
          search={{
            workload: run.workload,
            ...placesSearch(run),
            study: run.study.name,
            label: Object.entries(run.user_labels).map(joinPair),
            migration: run.migration ? migrationSearch(run.migration) : undefined,
          }}
        >
          Launch again
        </ButtonLink>
      )}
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
