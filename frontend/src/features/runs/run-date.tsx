import type { Schemas } from "@/api/types";
import { Age } from "@/components/ui/values";
import { MISSING } from "@/lib/numbers";
import { formatDay } from "@/lib/time";
import { isFinished } from "./status";

/** When it was measured. The time of an upload never stands in for that. */
export function RunDate({ run }: { run: Schemas["RunSummary"] }) {
  if (run.status === "queued") return <span>{MISSING}</span>;
  if (run.kind === "launch") return <Age of={run.measured_at ?? run.created_at} />;
  if (run.measured_at) return <time dateTime={run.measured_at}>{formatDay(run.measured_at)}</time>;
  return <span>{isFinished(run) ? "undated" : MISSING}</span>;
}
