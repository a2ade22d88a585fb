import { queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import type { AuditSearch } from "./view";

/** The days are the reader's own, as the times in the table are. */
function midnight(day: string | undefined, daysLater = 0): string | undefined {
  const moment = new Date(`${day}T00:00:00`);
  moment.setDate(moment.getDate() + daysLater);
  return moment.getFullYear() > 1971 && moment.getFullYear() < 2999 ? moment.toISOString() : undefined;
}

export function auditQuery({ person, action, subject, q, from, to, cursor }: AuditSearch) {
  const query = { person, action, subject, q, cursor, since: midnight(from), until: midnight(to, 1) };
  return queryOptions({
    queryKey: ["audit", query],
    staleTime: 0,
    queryFn: () => unwrap(api.GET("/api/v1/audit", { params: { query } })),
  });
}

export const auditChoicesQuery = queryOptions({
  queryKey: ["audit", "choices"],
  queryFn: () => unwrap(api.GET("/api/v1/audit/choices")),
});
