import type { Schemas } from "@/api/types";
import { type Look, Status } from "@/components/ui/values";

type Run = Schemas["RunSummary"];
export type RunStatusName = Run["status"];

export const STATUSES: Record<RunStatusName, { name: string; look: Look }> = {
  queued: { name: "Queued", look: "waiting" },
  preparing: { name: "Preparing", look: "busy" },
  running: { name: "Running", look: "busy" },
  collecting: { name: "Collecting", look: "busy" },
  ingesting: { name: "Parsing", look: "busy" },
  succeeded: { name: "Succeeded", look: "good" },
  failed: { name: "Failed", look: "error" },
  cancelled: { name: "Cancelled", look: "stopped" },
};
export const UNFINISHED: RunStatusName[] = ["queued", "preparing", "running", "collecting", "ingesting"];

export const isFinished = (run: Run) => !UNFINISHED.includes(run.status);
/** A finished run may still be cleaning up, or being parsed again. */
export const isChanging = (run: Run) => !isFinished(run) || run.step !== null;
export const canCancel = (run: Run) =>
  run.kind === "launch" && !run.cancel_requested && ["queued", "preparing", "running"].includes(run.status);

export function RunStatus({ run }: { run: Run }) {
  if (run.cancel_requested && !isFinished(run)) return <Status look="busy">Cancelling</Status>;
  if (run.parsing_again) return <Status look="busy">Parsing again</Status>;
  return <Status look={STATUSES[run.status].look}>{STATUSES[run.status].name}</Status>;
}
