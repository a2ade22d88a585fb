import { queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { useLiveAnswer } from "@/api/live-answer";
import { allPages } from "@/api/paging";
import type { Schemas } from "@/api/types";
import { inStudy } from "@/features/studies/queries";

export const builtInPlansQuery = queryOptions({
  queryKey: ["built-in-plans"],
  queryFn: () => unwrap(api.GET("/api/v1/built-in-plans")),
  staleTime: Infinity,
});

export const builtInPlanQuery = (name: string) =>
  queryOptions({
    queryKey: ["built-in-plans", name],
    queryFn: () => unwrap(api.GET("/api/v1/built-in-plans/{name}", { params: { path: { name } } })),
    staleTime: Infinity,
  });

export const studyPlanQuery = (study: string) =>
  queryOptions({
    queryKey: ["plans", study],
    queryFn: () => unwrap(api.GET("/api/v1/studies/{study}/plan", inStudy(study))),
    gcTime: 0,
  });

/** With `batch`, on the runs of that execution alone. */
export const claimsQuery = (study: string, batch?: string) =>
  queryOptions({
    queryKey: ["comparisons", "claims", study, batch],
    queryFn: () => unwrap(api.GET("/api/v1/studies/{study}/claims", { params: { path: { study }, query: { batch } } })),
  });

/** The answer names the text that it is about, since typing may have gone on. */
export const useValidation = (text: string) =>
  useLiveAnswer("plan-validation", { text }, async (body) => ({
    ...(await unwrap(api.POST("/api/v1/plans/validate", { body }))),
    text: body.text,
  }));

export const usePlanPreview = (choice: Schemas["PlanPreviewIn"] | null) =>
  useLiveAnswer("plan-preview", choice, (body) => unwrap(api.POST("/api/v1/plans/preview", { body })));

/** A new name creates the study. */
export async function savePlan(study: string, body: Schemas["StudyPlanIn"]) {
  const studies = await allPages((page) => api.GET("/api/v1/studies", page));
  const { id } =
    studies.find((one) => one.name === study || one.id === study) ??
    (await unwrap(api.POST("/api/v1/studies", { body: { name: study } })));
  await unwrap(api.PUT("/api/v1/studies/{study}/plan", { ...inStudy(id), body }));
  return id;
}
