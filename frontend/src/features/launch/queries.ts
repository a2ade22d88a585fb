import { queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { useLiveAnswer } from "@/api/live-answer";
import type { Schemas } from "@/api/types";

export const workloadsQuery = queryOptions({
  queryKey: ["workloads"],
  queryFn: () => unwrap(api.GET("/api/v1/workloads")),
});

/** What a launch would run. */
export const usePreview = (request: Schemas["PreviewIn"] | null) =>
  useLiveAnswer(
    "preview",
    request,
    (body) => unwrap(api.POST("/api/v1/runs/preview", { body })),
    (preview) => Boolean(preview.waiting_for) && 3000,
  );
