import { expect, fromApi, inspect, test } from "./support/test";

test("the status names an unserved site, and pages come back by themselves after the server was away", async ({
  page,
}) => {
  await page.goto("/status");
  await expect(page.getByRole("row", { name: /Scheduler.*Alive/ })).toBeVisible();
  const headers = { "X-CSRF-Token": (await fromApi(page, "/auth/sign-in")).csrf_token };
  const ssh = { address: "127.0.0.1", username: "nobody", password: "never sent" };
  expect((await page.request.post("/api/v1/hosts", { headers, data: { name: "far", site: "attic", ssh } })).ok()).toBe(
    true,
  );
  try {
    await page.reload();
    await expect(page.getByRole("alert")).toContainText("No worker serves the site attic.");
    await inspect(page, "status");
  } finally {
    await page.request.delete("/api/v1/hosts/far", { headers });
  }

  const params = { runtime: 1, ramp_time: 0, size: "4m" };
  const data = { workload: "fio", target: "local", study: "outage", params };
  const [run] = (await (await page.request.post("/api/v1/runs", { headers, data })).json()).runs;
  await page.goto(`/runs/${run.number}`);
  await expect(page.getByRole("list", { name: "Steps" })).toBeVisible();
  let loads = 0;
  page.on("load", () => loads++);
  const cut = () => page.route("**", (route) => route.abort("connectionrefused"));
  const away = page.getByText("pmemdash did not answer.").first();

  await cut();
  await expect(away).toBeVisible();
  await page.unrouteAll();
  await expect(page.getByText("Succeeded", { exact: true })).toBeVisible();
  await expect(away).toBeHidden();

  // The list's code has not been loaded yet. Then the server is back before its database.
  await cut();
  const refused = page.waitForEvent("requestfailed", (request) => request.url().endsWith("/healthz"));
  await page.getByRole("navigation").getByRole("link", { name: "Runs" }).click();
  await refused;
  await page.route("**", (route) =>
    route.request().url().includes("/api/") ? route.fulfill({ status: 503 }) : route.continue(),
  );
  await expect(page.getByText("The server answered with status 503.").first()).toBeVisible();
  await page.unrouteAll();
  await expect(page.getByRole("row", { name: /outage/ })).toContainText("Succeeded");
  expect(loads).toBe(0);
});
