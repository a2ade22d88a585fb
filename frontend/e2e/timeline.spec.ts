import type { Page } from "@playwright/test";
import { exported, settled, upload } from "./support/figures";
import { DOWNTIME_S, fioLog, mpstat, qmpPolls, RUN_S } from "./support/migrations";
import { expect, inspect, plotted, test } from "./support/test";

const KINDS = [
  { storage: "nvme", iops: 40_000, busy: 70, duration: 520 },
  { storage: "san", iops: 24_000, busy: 45, duration: 53 },
  { storage: "pmem", iops: 60_000, busy: 95, duration: 380 },
];

/** The throughput of one side, which is its first line. */
async function line(page: Page, side = "") {
  return Object.values(await plotted(page)).find(({ name }) => name.startsWith(side))!;
}

async function stallOf(page: Page, side?: string) {
  const { x, y } = await line(page, side);
  return x.filter((_, at) => y[at] === 0);
}

test("a 0.3 s stall shows in a 30-minute timeline of three storage kinds", async ({ page }) => {
  await Promise.all(
    KINDS.map(({ storage, iops, busy, duration }) => {
      const files = [
        fioLog("fio_iops.1.log", iops, duration),
        qmpPolls("query-migrate.json", duration),
        mpstat("mpstat.txt", busy, duration),
      ];
      return upload(page, "Migrations", files, [
        ["label", `storage=${storage}`],
        ["label", "platform=kvm"],
        ["hint", "zone=UTC"],
      ]);
    }),
  );
  await page.goto("/compare?study=Migrations&chart=timeline&by=storage&baseline=nvme");
  await settled(page);
  const chart = page.getByRole("figure", { name: /^Timeline/ });
  const table = page.getByRole("group", { name: "figures of the migration" });

  await test.step("the whole run is thinned out, and the stall stays", async () => {
    const { x } = await line(page, "vPMEM");
    expect(x.length).toBeLessThan(RUN_S * 5);
    expect(x.at(-1)! - x[0]).toBeGreaterThan(RUN_S - 10);
    expect((await stallOf(page, "vPMEM"))[0]).toBeCloseTo(380, 0);
    await page.getByLabel("Phases of").selectOption("vPMEM");
    for (const name of ["Set-up", "Pre-copy, 3 passes", "Switch-over", "Recovery", "Data remaining", "CPU busy"]) {
      await expect(chart.getByText(name, { exact: true })).toBeVisible();
    }
    await expect(chart.getByText(/Latency/i)).toHaveCount(0);
    const downtime = table.getByRole("row", { name: /downtime/i }).first();
    await expect(downtime.getByText("300 ms")).toHaveCount(3);
    const source = await downtime.getByRole("link", { name: /QEMU/ }).first().getAttribute("href");
    expect(await (await page.request.get(source!)).text()).toContain('"downtime":300');
    await expect(table.getByRole("row", { name: /PMEM to move/ }).getByText("unknown", { exact: true })).toHaveCount(3);
    await inspect(page, "timeline");
    expect((await exported(page, "SVG")).toString()).toContain("Switch-over");
  });

  await test.step("zooming fetches every sample, and a link keeps the view", async () => {
    await page.getByText("Normalised", { exact: true }).click();
    await page.getByRole("button", { name: /^Switch-over/ }).press("Enter");
    await expect(page).toHaveURL(/from=377\.7/);
    await page.reload();
    await expect(page.getByLabel("Phases of")).toHaveValue("vPMEM");
    await expect(page.getByText("Every sample is drawn.")).toBeVisible();
    const { x, y } = await line(page, "vPMEM");
    const stalled = x.reduce((sum, time, at) => sum + (y[at] === 0 ? time - x[at - 1] : 0), 0);
    expect(stalled).toBeCloseTo(DOWNTIME_S, 2);
    expect(y[0]).toBeCloseTo((0.75 * 60_000) / 40_000, 1);
    await page.getByRole("link", { name: "Compare: Migration duration" }).click();
    await expect(page).toHaveURL(/chart=values.*metric=migration_duration/);
    await expect(page.getByText("380 s").first()).toBeVisible();
    await page.goBack();
  });

  await test.step("a run's page lines its migration up", async () => {
    await table.getByRole("columnheader", { name: /vPMEM/ }).getByRole("link").click();
    await page.getByText("Line up the migration").click();
    await page.getByLabel("Offset").fill("soon");
    await page.getByRole("button", { name: "Apply" }).click();
    await expect(page.getByLabel("Offset")).toHaveAccessibleDescription(/Give seconds/);
    await page.getByLabel("Offset").fill("-20");
    await page.getByLabel("Logged in the guest").selectOption("false");
    await page.getByRole("button", { name: "Apply" }).click();
    await expect.poll(async () => (await line(page)).x[0]).toBeGreaterThan(-590);
    expect(await stallOf(page)).toEqual([]);
    await inspect(page, "timeline-run");
  });

  await test.step("a run with no log takes a typed start and end", async () => {
    await upload(page, "Typed migration", [fioLog("fio_iops.1.log", 30_000, 100)]);
    await page.goto("/runs?study=Typed+migration");
    await page.locator('main a[href^="/runs/"]').first().click();
    await page.getByText("Mark a migration in this run").click();
    await page.getByLabel("Start", { exact: true }).fill("600");
    await page.getByLabel("End", { exact: true }).fill("2024-03-20 12:11:40");
    await page.getByRole("button", { name: "Apply" }).click();
    await expect(page.getByText(/both the start and the end/)).toBeVisible();
    await page.getByLabel("End", { exact: true }).fill("700");
    await page.getByRole("button", { name: "Apply" }).click();
    await expect(table.getByRole("row", { name: /^Migration duration/ })).toContainText("100 s");
    await expect(table.getByRole("row", { name: /^Migration downtime/ })).toContainText("unknown");
    await expect(chart).toBeVisible();
    await expect(chart.getByText(/remaining/)).toHaveCount(0);
  });
});
