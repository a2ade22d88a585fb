import { queryOptions } from "@tanstack/react-query";
import { api } from "@/api/client";
import { allPages } from "@/api/paging";

/** The one with the latest run comes first. */
export const studiesQuery = queryOptions({
  queryKey: ["studies"],
  async queryFn() {
    const studies = await allPages((page) => api.GET("/api/v1/studies", page));
    const latest = (study: (typeof studies)[number]) => Date.parse(study.last_run_at ?? study.created_at);
    return studies.sort((one, other) => latest(other) - latest(one));
  },
});
