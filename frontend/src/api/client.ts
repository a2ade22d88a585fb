import createClient from "openapi-fetch";
import type { paths } from "./generated/schema";
import { patientFetch } from "./rate-limit";
import type { Schemas } from "./types";

/** An RFC 9457 problem from the API. Status 0 means that no answer came. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    detail: string,
    readonly fields: Record<string, string> = {},
  ) {
    super(detail);
  }

  static from(status: number, body: unknown): ApiError {
    const problem = (body ?? {}) as Partial<Schemas["Problem"]>;
    if (problem.code && problem.detail) return new ApiError(status, problem.code, problem.detail, problem.fields);
    const cause = status ? `The server answered with status ${status}.` : "pmemdash did not answer.";
    return new ApiError(status, "no_answer", `${cause} Check that it is running.`);
  }
}

/** Whether asking again may help. */
export const isPassing = (error: unknown) =>
  error instanceof ApiError && (error.status === 0 || error.status >= 500 || error.code === "rate_limited");

/** Whether an edit was refused because someone else's came first. */
export const isOvertaken = (error: unknown) =>
  error instanceof ApiError && error.status === 409 && error.code.endsWith("_changed");

/** The message for each field at fault, by its dotted path. */
export const fieldErrors = (error: unknown) => (error instanceof ApiError ? error.fields : {});

let csrfToken = "";
export const csrfHeader = () => ({ "X-CSRF-Token": csrfToken });
export function setCsrfToken(token: string | null) {
  csrfToken = token ?? "";
}

export const api = createClient<paths>({ baseUrl: location.origin, fetch: patientFetch });
api.use({
  onRequest({ request }) {
    if (request.method !== "GET") for (const header of Object.entries(csrfHeader())) request.headers.set(...header);
  },
});

/** The body of a good answer. Anything else is thrown as an ApiError. */
export async function unwrap<T>(call: Promise<{ data?: T; error?: unknown; response: Response }>): Promise<T> {
  const { data, error, response } = await call.catch(() => Promise.reject(ApiError.from(0, null)));
  if (!response.ok) throw ApiError.from(response.status, error);
  return data as T;
}
