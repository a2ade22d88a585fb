import { queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import { SAVED } from "@/features/studies/queries";

/** What is talked about, as the path parameter of its route. */
export type Subject = { run: string } | { figure_id: string } | { change_id: string };

/** Figures and change points carry their counts. */
const staleOf = (subject: Subject) => [
  "comments",
  ...("run" in subject ? [] : ["figure_id" in subject ? SAVED : "comparisons"]),
];

function list(path: Subject) {
  if ("run" in path) return api.GET("/api/v1/runs/{run}/comments", { params: { path } });
  if ("figure_id" in path) return api.GET("/api/v1/figures/{figure_id}/comments", { params: { path } });
  return api.GET("/api/v1/change-points/{change_id}/comments", { params: { path } });
}

function add(path: Subject, body: { text: string }) {
  if ("run" in path) return api.POST("/api/v1/runs/{run}/comments", { params: { path }, body });
  if ("figure_id" in path) return api.POST("/api/v1/figures/{figure_id}/comments", { params: { path }, body });
  return api.POST("/api/v1/change-points/{change_id}/comments", { params: { path }, body });
}

export const commentsQuery = (subject: Subject) =>
  queryOptions({ queryKey: ["comments", subject], queryFn: () => unwrap(list(subject)) });

export const useNewComment = (subject: Subject) =>
  useAction((text: string) => unwrap(add(subject, { text })), staleOf(subject));

export function useCommentActions(subject: Subject, comment_id: string) {
  const route = "/api/v1/comments/{comment_id}";
  const params = { path: { comment_id } };
  return {
    edit: useAction((text: string) => unwrap(api.PATCH(route, { params, body: { text } })), ["comments"]),
    remove: useAction(() => unwrap(api.DELETE(route, { params })), staleOf(subject)),
  };
}
