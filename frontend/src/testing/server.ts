import { http, HttpResponse } from "msw";
import { setupServer } from "msw/node";

export const server = setupServer(
  http.get("*/api/v1/status", () => HttpResponse.json({ problems: [] })),
  http.get("*/api/v1/auth/sign-in", () => HttpResponse.json({ user: { username: "ann", role: "member" } })),
);

export const problem = (status: number, code: string, detail: string, fields = {}) =>
  HttpResponse.json({ status, code, detail, fields }, { status });
