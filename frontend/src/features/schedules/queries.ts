import { queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { poll } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { inStudy } from "@/features/studies/queries";

export type Schedule = Schemas["ScheduleOut"];

export const inSchedule = (schedule_id: string) => ({ params: { path: { schedule_id } } });

export const schedulesQuery = (study: string) =>
  queryOptions({
    queryKey: ["schedules", study],
    queryFn: () => unwrap(api.GET("/api/v1/studies/{study}/schedules", inStudy(study))),
    refetchInterval: poll((all: Schedule[]) => all.length > 0 && 30_000),
  });
