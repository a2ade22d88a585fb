import { type Look, Status } from "@/components/ui/values";
import { count } from "@/lib/numbers";
import { listed } from "@/lib/words";
import type { Summary } from "./queries";

const STATUSES: Record<Summary["status"], { name: string; look: Look }> = {
  running: { name: "Running", look: "busy" },
  waiting: { name: "Waiting for you", look: "warning" },
  paused: { name: "Paused", look: "waiting" },
  cancelling: { name: "Cancelling", look: "busy" },
  finished: { name: "Finished", look: "good" },
  cancelled: { name: "Cancelled", look: "stopped" },
};

export function ExecutionStatus({ status, counts }: Summary) {
  if (status === "finished" && counts.failed) return <Status look="warning">Finished with failures</Status>;
  return <Status look={STATUSES[status].look}>{STATUSES[status].name}</Status>;
}

export const countsText = ({ total, succeeded, failed, skipped }: Summary["counts"]) =>
  listed(
    `${succeeded} of ${count(total, "run")} succeeded`,
    failed && `${failed} failed`,
    skipped && `${skipped} skipped`,
  );
