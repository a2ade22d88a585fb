import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { expect, fromApi, inspect, test } from "./support/test";

const HOSTILE = "=1+1 <b>x</b> </script> $(id)";

test("a run waits out maintenance, starts in its owner's reservation, and its end is told", async ({ page }) => {
  const received: { title: string; url: string }[] = [];
  const hook = createServer(async (request, response) => {
    received.push((await json(request)) as (typeof received)[number]);
    response.end();
  });
  await new Promise<void>((listening) => hook.listen(0, "127.0.0.1", listening));
  hook.unref();

  await page.goto("/queue");
  const headers = { "X-CSRF-Token": (await fromApi(page, "/auth/sign-in")).csrf_token };
  const machine = page.getByRole("region", { name: (await fromApi(page, "/hosts/local")).machine, exact: true });
  const dialog = page.getByRole("dialog");
  try {
    await machine.getByRole("button", { name: "Reserve" }).click();
    await dialog.getByLabel("Note").fill(HOSTILE);
    await dialog.getByRole("button", { name: "Reserve" }).click();
    await expect(machine).toContainText(HOSTILE);
    await machine.getByRole("button", { name: "Maintenance", exact: true }).click();
    await dialog.getByLabel("Reason").fill("New DIMM");
    await dialog.getByRole("button", { name: "Begin maintenance" }).click();
    await expect(machine).toContainText("In maintenance until further notice");

    const params = { runtime: 1, ramp_time: 0, size: "4m" };
    const data = { workload: "fio", target: "local", study: "shared", params };
    expect((await page.request.post("/api/v1/runs", { headers, data })).status()).toBe(202);
    await page.goto("/settings/notifications");
    await page.getByRole("button", { name: "Add a channel" }).click();
    await dialog.getByLabel("Name").fill(HOSTILE);
    await dialog.getByLabel("Address").fill(`json://127.0.0.1:${(hook.address() as AddressInfo).port}/secret`);
    await dialog.getByRole("button", { name: "Save the channel" }).click();
    await page.getByRole("button", { name: "Send a test" }).click();
    await expect(page.getByRole("row", { name: HOSTILE })).toContainText("A test from pmemdash");
    await inspect(page, "notifications");

    await page.goto("/queue");
    await expect(machine.getByRole("row").last()).toContainText("is in maintenance until further notice (New DIMM)");
    await inspect(page, "queue");
    await machine.getByRole("button", { name: "End maintenance" }).click();
    await dialog.getByRole("button", { name: "End maintenance" }).click();
    await expect.poll(() => received.map(({ title }) => title), { timeout: 60_000 }).toContain("Study shared finished");
    expect(received.at(-1)!.url).toContain(`${new URL(page.url()).origin}/batches/`);
    await machine.getByRole("button", { name: "End reservation" }).click();
    await dialog.getByRole("button", { name: "End reservation" }).click();
    await expect(machine).not.toContainText(HOSTILE);
  } finally {
    await page.request.delete("/api/v1/hosts/local/maintenance", { headers });
    for (const { id } of (await fromApi(page, "/channels")).items) {
      await page.request.delete(`/api/v1/channels/${id}`, { headers });
    }
    hook.close();
  }
});
