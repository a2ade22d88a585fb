import { afterEach, expect, test, vi } from "vitest";
import { patientFetch } from "./rate-limit";

afterEach(() => {
  vi.unstubAllGlobals();
});

test.each([
  ["rate_limited", 200, ["launch", "launch"]],
  ["too_many_attempts", 429, ["launch"]],
])("after %s, the answer is %i", async (code, status, bodies) => {
  const sent: string[] = [];
  vi.stubGlobal("fetch", async (request: Request) => {
    const first = sent.push(await request.text()) === 1;
    return Response.json({ code }, { status: first ? 429 : 200, headers: { "Retry-After": "0.01" } });
  });

  const response = await patientFetch(new Request(location.origin, { method: "POST", body: "launch" }));

  expect([response.status, sent, await response.json()]).toEqual([status, bodies, { code }]);
});
