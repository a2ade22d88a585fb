import { Group } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { Callout } from "@/components/ui/callout";
import { RunLink } from "@/features/runs/run-link";
import { count } from "@/lib/numbers";

const MOST_LINKS = 20;

export function Undated({ trials }: { trials: Schemas["TrialPoint"][] }) {
  const runs = [...new Set(trials.map((trial) => trial.run_number))];
  return (
    runs.length > 0 && (
      <Callout tone="info" title={`Not plotted: ${count(runs.length, "undated upload")}`}>
        No file says when it was measured. Open a run and choose “Edit date” to place it in this history.
        <Group gap="4px 12px">
          {runs.slice(0, MOST_LINKS).map((number) => (
            <RunLink key={number} number={number} />
          ))}
          {runs.length > MOST_LINKS && `and ${runs.length - MOST_LINKS} more`}
        </Group>
      </Callout>
    )
  );
}
