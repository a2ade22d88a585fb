import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { runsQuery } from "@/features/runs/queries";

/** Works out the page's figures again when another run has succeeded, in one study or in any. */
export function useFollowRuns(study?: string) {
  const client = useQueryClient();
  const runs = useQuery(runsQuery({ study, status: ["succeeded"], limit: 20 })).data?.items;
  const now = runs?.map((run) => `${run.id} ${run.trial_count}`).join();
  const before = useRef(now);
  useEffect(() => {
    if (before.current !== undefined && before.current !== now) {
      for (const key of ["comparisons", "studies"]) void client.invalidateQueries({ queryKey: [key] });
    }
    before.current = now;
  }, [now, client]);
}
