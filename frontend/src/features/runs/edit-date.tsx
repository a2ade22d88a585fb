import { TextInput } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { EditButton } from "@/components/ui/edit-button";
import { ForMembers } from "@/features/accounts/only";
import { dayOf, startOfDay } from "@/lib/time";
import { useRunPatch } from "./queries";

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
