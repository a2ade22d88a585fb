import { useQuery } from "@tanstack/react-query";
import { useNavigate, useParams, useSearch } from "@tanstack/react-router";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { FailureCallout } from "@/components/ui/callout";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { ButtonLink } from "@/components/ui/links";
import { Loaded } from "@/components/ui/loaded";
import { Card, Page } from "@/components/ui/page";
import { Redirect } from "@/components/ui/redirect";
import { ForMembers } from "@/features/accounts/only";
import { Gate } from "@/features/checks/gate";
import { QUICK_START_VIEW } from "@/features/compare/view";
import { BatchProgress } from "@/features/runs/progress";
import { batchQuery } from "@/features/runs/queries";
import { RunTable } from "@/features/runs/run-table";
import { canCancel, isFinished } from "@/features/runs/status";
import { AttachRecording } from "@/features/upload/attach-recording";
import { count } from "@/lib/numbers";

function Batch({ batch, study, runs }: Schemas["BatchOut"]) {
  const { finish, ...gate } = useSearch({ from: "/app/batches/$batch" });
  const navigate = useNavigate({ from: "/batches/$batch" });
  const endOnChart = finish === "chart";
  const params = { path: { batch } };
  const cancel = useAction(() => unwrap(api.POST("/api/v1/batches/{batch}/cancel", { params })), ["runs"]);
  const view = { study: study.name, ...(endOnChart && QUICK_START_VIEW) };
  const succeeded = runs.filter((run) => run.status === "succeeded");
  const failed = runs.find((run) => run.status === "failed");
  const finished = runs.every(isFinished);

  if (endOnChart && succeeded.length === runs.length) return <Redirect to="/compare" search={view} />;
  return (
    <Page
      title={study.name}
      about={`A batch of ${count(runs.length, "run")}.${finished ? "" : endOnChart ? " The chart opens by itself when they are done." : " They go on if you leave this page."}`}
      actions={
        <>
          {runs.some(canCancel) && (
            <ForMembers>
              <ConfirmButton
                label="Cancel the rest"
                question="Cancel the runs that have not ended?"
                consequence="Finished runs keep their results."
                action={cancel}
              />
            </ForMembers>
          )}
          {finished && succeeded.some((run) => run.kind === "launch") && <AttachRecording scope={{ batch }} />}
          {finished && succeeded.length > 0 && (
            <ButtonLink to="/compare" search={view}>
              Compare this study
            </ButtonLink>
          )}
        </>
      }
    >
      <Card>
        <BatchProgress runs={runs} />
      </Card>
      {failed?.failure && <FailureCallout title={`Run ${failed.number} failed`} failure={failed.failure} />}
      {(finished || gate.against || gate.claims) && (
        <Gate
          batch={batch}
          study={study}
          view={gate}
          onChange={(part) =>
            void navigate({ search: { finish, ...gate, ...part }, replace: true, resetScroll: false })
          }
        />
      )}
      <Card>
        <RunTable runs={runs} hideStudy />
      </Card>
    </Page>
  );
}

export default function BatchPage() {
  const batch = useQuery({
    ...batchQuery(useParams({ from: "/app/batches/$batch" }).batch),
    refetchIntervalInBackground: true,
  });
  return <Loaded query={batch}>{(found) => <Batch key={found.batch} {...found} />}</Loaded>;
}
