import { useDidUpdate } from "@mantine/hooks";
import { useQuery, useQueryClient } from "@tanstack/react-query";
import { Callout } from "@/components/ui/callout";
import { runsQuery } from "@/features/runs/queries";
import { UNFINISHED } from "@/features/runs/status";
import type { CompareView } from "./view";

/** Says that runs in scope have not ended, and compares again as each one does. */
export function Unfinished({ view: { study, runs } }: { view: CompareView }) {
  const client = useQueryClient();
  const unfinished = useQuery(runsQuery({ study, status: UNFINISHED, limit: 500 })).data?.items ?? [];
  const ids = unfinished.map((run) => run.id).filter((id) => runs?.includes(id) ?? true);
  useDidUpdate(() => void client.invalidateQueries({ queryKey: ["comparisons"] }), [ids.join()]);
  return (
    ids.length > 0 && (
      <Callout tone="info">
        Some runs have not finished. This page follows them, so its figures may still change.
      </Callout>
    )
  );
}
