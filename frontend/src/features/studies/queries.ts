import { queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { allPages } from "@/api/paging";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";

export type Study = Schemas["StudyOut"];
export type SavedFigure = Schemas["SavedFigure"];

/** The key of every query for saved figures. */
export const SAVED = "saved-figures";

export const MAX_TITLE = 200;
export const MAX_CAPTION = 5000;

const allStudies = queryOptions({
  queryKey: ["studies"],
  async queryFn() {
    const studies = await allPages((page) => api.GET("/api/v1/studies", page));
    const latest = (study: Study) => Date.parse(study.last_run_at ?? study.created_at);
    return studies.sort((one, other) => latest(other) - latest(one));
  },
});

/** The studies that can hold runs. The one with the latest run comes first. */
export const studiesQuery = queryOptions({
  ...allStudies,
  select: (studies) => studies.filter((study) => study.citation === null),
});

export const publishedStudiesQuery = queryOptions({
  ...allStudies,
  select: (studies) =>
    studies.filter((study) => study.citation !== null).sort((one, other) => one.name.localeCompare(other.name)),
});

export const inStudy = (study: string) => ({ params: { path: { study } } });
export const inFigure = (figure_id: string) => ({ params: { path: { figure_id } } });

export const studyQuery = (study: string) =>
  queryOptions({
    queryKey: ["studies", "one", study],
    queryFn: () => unwrap(api.GET("/api/v1/studies/{study}", inStudy(study))),
  });

export const testBedQuery = (study: string) =>
  queryOptions({
    queryKey: ["studies", "test-bed", study],
    queryFn: () => unwrap(api.GET("/api/v1/studies/{study}/test-bed", inStudy(study))),
  });

export const suggestionsQuery = (study: string) =>
  queryOptions({
    queryKey: ["comparisons", "suggestions", study],
    queryFn: () => unwrap(api.POST("/api/v1/figures/suggestions", { body: { study } })),
  });

export const studyFiguresQuery = (study: string) =>
  queryOptions({
    queryKey: [SAVED, "study", study],
    queryFn: () => unwrap(api.GET("/api/v1/studies/{study}/figures", inStudy(study))),
  });

export const pinnedFiguresQuery = queryOptions({
  queryKey: [SAVED, "pinned"],
  queryFn: () => unwrap(api.GET("/api/v1/figures/pinned")),
});

export const savedFigureQuery = (id: string) =>
  queryOptions({
    queryKey: [SAVED, "one", id],
    queryFn: () => unwrap(api.GET("/api/v1/figures/{figure_id}", inFigure(id))),
  });

/** As it was when the builder took it up, which tells whether someone else has changed it since. */
export const figureAsOpenedQuery = (id: string) =>
  queryOptions({ ...savedFigureQuery(id), queryKey: ["figure-as-opened", id], staleTime: Infinity });

export function useStudyPatch(study: string) {
  return useAction(
    (body: Schemas["StudyPatch"]) => unwrap(api.PATCH("/api/v1/studies/{study}", { ...inStudy(study), body })),
    ["studies"],
  );
}

export function useNewFigure() {
  return useAction(
    (body: Schemas["SavedFigureIn"]) => unwrap(api.POST("/api/v1/figures", { body })),
    [SAVED, "studies"],
  );
}

export function useFigurePatch(id: string) {
  return useAction(
    (body: Schemas["SavedFigurePatch"]) => unwrap(api.PATCH("/api/v1/figures/{figure_id}", { ...inFigure(id), body })),
    [SAVED],
  );
}
