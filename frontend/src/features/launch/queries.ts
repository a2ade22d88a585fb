import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, queryOptions, useQuery } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import type { Schemas } from "@/api/types";

export const workloadsQuery = queryOptions({
  queryKey: ["workloads"],
  queryFn: () => unwrap(api.GET("/api/v1/workloads")),
});

/** What a launch would run, asked again whenever typing pauses. */
export function usePreview(request: Schemas["PreviewIn"]) {
  const wanted = JSON.stringify(request);
  const [settled] = useDebouncedValue(wanted, 250);
  const preview = useQuery({
    queryKey: ["preview", settled],
    queryFn: () => unwrap(api.POST("/api/v1/runs/preview", { body: JSON.parse(settled) as Schemas["PreviewIn"] })),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return { data: preview.data, error: preview.error, outdated: wanted !== settled || preview.isPlaceholderData };
}
