import { HttpResponse } from "msw";
import { setupServer } from "msw/node";

export const server = setupServer();

export const problem = (status: number, code: string, detail: string, fields = {}) =>
  HttpResponse.json({ status, code, detail, fields }, { status });
