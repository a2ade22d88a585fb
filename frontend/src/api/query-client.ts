import { MutationCache, QueryCache, QueryClient, useMutation, useQueryClient } from "@tanstack/react-query";
import { ApiError, isOvertaken, isPassing } from "./client";

export const AUTH_KEY = ["auth"];
const RETRY_MS = 3000;

/** A `refetchInterval` that follows the data, and keeps trying while the server is away. */
export function poll<T>(interval: (data: T) => number | false) {
  return ({ state }: { state: { data: T | undefined; error: Error | null } }) => {
    if (state.error) return isPassing(state.error) && RETRY_MS;
    return state.data !== undefined && interval(state.data);
  };
}

export function createQueryClient(): QueryClient {
  // Asking again who is signed in renews the CSRF token, or leads to the sign-in page.
  const onError = (error: unknown) => {
    if (error instanceof ApiError && (error.status === 401 || error.code === "bad_csrf_token")) {
      void client.invalidateQueries({ queryKey: AUTH_KEY }, { cancelRefetch: false });
    }
  };
  const client = new QueryClient({
    queryCache: new QueryCache({ onError }),
    mutationCache: new MutationCache({ onError }),
    defaultOptions: {
      // A browser with no internet may still reach this server.
      queries: { networkMode: "always", retry: false, refetchInterval: poll(() => false) },
      mutations: { networkMode: "always" },
    },
  });
  return client;
}

/** A change on the server. It stays pending until the queries under `stale` have been fetched again. */
export function useAction<Result, Input = void>(run: (input: Input) => Promise<Result>, stale: string[]) {
  const client = useQueryClient();
  const refresh = () => Promise.all(stale.map((key) => client.invalidateQueries({ queryKey: [key] })));
  return useMutation({
    mutationFn: run,
    onSuccess: refresh,
    onError: (error) => isOvertaken(error) && refresh(), // so that the page can show the other edit
  });
}
