import { api, unwrap } from "@/api/client";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { ForMembers } from "@/features/accounts/only";
import { inStudy, type Study } from "@/features/studies/queries";
import { count } from "@/lib/numbers";
import { useBinAction } from "./queries";

interface Props {
  /** Ids or numbers. */
  runs: string[];
  onDeleted?: () => void;
  small?: boolean;
}

export function DeleteRuns({ runs, onDeleted, small }: Props) {
  const remove = useBinAction(() => unwrap(api.POST("/api/v1/runs/delete", { body: { runs } })), onDeleted);
  return (
    <ForMembers>
      <ConfirmButton
        small={small}
        label="Delete"
        question={`Delete ${runs.length === 1 ? "this run" : count(runs.length, "run")}?`}
        consequence="A deleted run counts in no comparison, figure or history. It can be restored from the bin for 30 days."
        action={remove}
      />
    </ForMembers>
  );
}

export function DeleteStudy({ study }: { study: Study }) {
  const remove = useBinAction(() => unwrap(api.DELETE("/api/v1/studies/{study}", inStudy(study.id))));
  return (
    <ForMembers>
      <ConfirmButton
        small
        label="Delete"
        question={`Delete the study ${study.name}?`}
        consequence={`It goes to the bin with its figures and ${count(study.run_count, "run")}, and its schedules stop. It can be restored for 30 days.`}
        action={remove}
      />
    </ForMembers>
  );
}
