import { http, HttpResponse } from "msw";
import { setupServer } from "msw/node";

export const server = setupServer(http.get("*/api/v1/status", () => HttpResponse.json({ problems: [] })));

export const problem = (status: number, code: string, detail: string, fields = {}) =>
  HttpResponse.json({ status, code, detail, fields }, { status });
