import { queryOptions, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { api, setCsrfToken, unwrap } from "@/api/client";
import { allPages } from "@/api/paging";
import { AUTH_KEY } from "@/api/query-client";
import type { Schemas } from "@/api/types";

export const authQuery = queryOptions({
  queryKey: AUTH_KEY,
  staleTime: 10_000,
  async queryFn() {
    const state = await unwrap(api.GET("/api/v1/auth/sign-in"));
    setCsrfToken(state.csrf_token);
    return state;
  },
});

export const useUser = () => useQuery(authQuery).data?.user;
export const useIsAdmin = () => useUser()?.role === "admin";
export const useIsMember = () => ["member", "admin"].includes(useUser()?.role ?? "");

/** Signing in, by either route. What was fetched for someone else is dropped. */
export function useEnter<Input>(enter: (input: Input) => Promise<Schemas["AuthState"]>) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: enter,
    onSuccess(state) {
      setCsrfToken(state.csrf_token);
      client.removeQueries({ predicate: (query) => query.queryKey[0] !== AUTH_KEY[0] });
      client.setQueryData(authQuery.queryKey, state);
    },
  });
}

export function useSignOut() {
  return useMutation({
    mutationFn: () => unwrap(api.POST("/api/v1/auth/sign-out")),
    onSuccess: () => location.assign("/sign-in"),
  });
}

export const tokensQuery = queryOptions({
  queryKey: ["tokens"],
  queryFn: () => allPages((page) => api.GET("/api/v1/tokens", page)),
});
