import { TextInput } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { EditButton } from "@/components/ui/edit-button";
import { Age } from "@/components/ui/values";
import { ForMembers } from "@/features/accounts/only";
import { MISSING } from "@/lib/numbers";
import { dayOf, formatDay, startOfDay } from "@/lib/time";
import { useRunPatch } from "./queries";
import { isFinished } from "./status";

/** When it was measured. The time of an upload never stands in for that. */
export function RunDate({ run }: { run: Schemas["RunSummary"] }) {
  if (run.kind === "launch") return <Age of={run.measured_at ?? run.created_at} />;
  if (run.measured_at) return <time dateTime={run.measured_at}>{formatDay(run.measured_at)}</time>;
  return <span>{isFinished(run) ? "undated" : MISSING}</span>;
}

export function EditDate({ run }: { run: Schemas["RunDetail"] }) {
  const save = useRunPatch(run.id, (day: string) => ({ measured_at: startOfDay(day) }));
  return (
    <ForMembers>
      <EditButton
        button="Edit date"
        title="Date of the run"
        save="Save date"
        value={dayOf(run.measured_at)}
        action={save}
      >
        {(day, setDay) => (
          <TextInput
            type="date"
            label="Measured on"
            description="In UTC. Leave it empty to go by the files. A file that was written within 36 hours of that day’s start keeps its own time."
            data-autofocus
            value={day}
            onChange={(event) => setDay(event.target.value)}
          />
        )}
      </EditButton>
    </ForMembers>
  );
}
