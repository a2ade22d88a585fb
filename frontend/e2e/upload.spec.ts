import type { Page } from "@playwright/test";
import { expect, fromApi, inspect, plotted, test } from "./support/test";

const STUDY = "Written iostat tables";
const file = (name: string, text: string) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

/** A written table in the layout of sysstat 11, with a data disk and a log disk. */
function iostat(name: string, reads: number, writes: number, wait: string) {
  const row = (device: string, r: number, w: number) =>
    `${device} 0.00 0.00 ${r}.00 ${w}.00 ${r * 8}.00 ${w * 8}.00 16.00 1.00 ${wait} ${r ? wait : "0.00"} ${wait} 0.01 50.00`;
  const heading = "Device: rrqm/s wrqm/s r/s w/s rkB/s wkB/s avgrq-sz avgqu-sz await r_await w_await svctm %util";
  return file(name, [heading, row("sda", reads, writes), row("sdb", 0, writes / 2), ""].join("\n"));
}

async function upload(page: Page, storage: string, files: ReturnType<typeof file>[]) {
  await page.getByLabel("Result files").setInputFiles(files);
  await page.getByRole("textbox", { name: "Storage" }).fill(storage);
  await page.keyboard.press("Tab");
  await page.getByRole("button", { name: /^Upload \d/ }).click();
}

test("uploads report on each file, and become a chart with intervals and bounds", async ({ page }) => {
  await page.goto("/upload");
  await page.getByRole("textbox", { name: "Study" }).fill(STUDY);
  await page.getByRole("textbox", { name: "Platform" }).fill("esxi");
  await page.keyboard.press("Tab");
  for (const [place, [device, role]] of [
    ["sda", "data"],
    ["sdb", "log"],
  ].entries()) {
    await page.getByRole("button", { name: "Add a role" }).click();
    await page.getByLabel(`device of role ${place + 1}`).fill(device);
    await page.getByLabel(`role of role ${place + 1}`).fill(role);
  }
  await page.getByLabel("A run of each file").check();
  const nvme = [1, 2, 3].map((n) => iostat(`nvme-${n}.txt`, 1000 + 10 * n, 400 + 4 * n, "0.50"));
  await page.getByLabel("Result files").setInputFiles(nvme);
  await inspect(page, "upload");
  await upload(page, "nvme", [file("notes.txt", "These are no results.\n")]);
  await expect(page.getByText("3 runs succeeded, 1 run failed")).toBeVisible();
  await expect(page.getByRole("row", { name: /notes.txt/ })).toContainText("Unreadable");
  await inspect(page, "upload-outcome");

  await page.getByRole("button", { name: "Upload more" }).click();
  await upload(page, "vPMEM", [
    nvme[0],
    ...[1, 2, 3].map((n) => iostat(`pmem-${n}.txt`, 1500 + 30 * n, 1200 + 20 * n, "0.00")),
  ]);
  await expect(page.getByRole("region", { name: "Skipped 1 file" })).toContainText("nvme-1.txt");
  await expect(page.getByText("3 runs succeeded", { exact: true })).toBeVisible();

  await page.getByRole("link", { name: "Compare this study" }).click();
  await expect(page).toHaveURL(/across=role&across=direction/);
  const { cells, totals } = await fromApi(page, `/comparisons${new URL(page.url()).search}`);
  const rows: { ratio: number; low: number | null; high: number }[] = [...cells, ...totals];
  const ranged = rows.filter((row) => row.low !== null);
  const chart = await plotted(page);
  expect(chart.bars.x).toEqual(rows.map((row) => row.ratio));
  expect(chart.bars.x).toContain(1560 / 1020);
  expect(ranged.length).toBeGreaterThan(0);
  expect(chart.intervals.error_x.array).toEqual(ranged.map((row) => row.high - row.ratio));
  expect(chart.intervals.error_x.arrayminus).toEqual(ranged.map((row) => row.ratio - row.low!));
  await expect(page.getByRole("region", { name: "Left out" })).toContainText("Run");
  await inspect(page, "compare-parts");

  await page.getByLabel("Metric").selectOption("latency_mean");
  await expect(page.getByRole("group", { name: "cases" }).getByRole("row").nth(1)).toContainText(
    /vPMEM.*< 0.02×.*< 10 µs/,
  );
  await page.getByText("Values", { exact: true }).click();
  await expect(page.locator(".js-plotly-plot")).toContainText("< 10 µs");
  await inspect(page, "compare-bounds");

  await page.getByRole("region", { name: "Left out" }).getByRole("link").click();
  await expect(page.getByRole("alert").first()).toContainText("notes.txt");
  await inspect(page, "run-failed");
  await page.getByRole("button", { name: "Hints" }).click();
  await page.getByLabel("name of hint 1").fill("format");
  await page.getByLabel("value of hint 1").fill("fio");
  await page.getByRole("button", { name: "Save hints" }).click();
  await expect(page.getByRole("row", { name: /notes.txt/ })).not.toContainText("not recognised");
  expect((await fromApi(page, new URL(page.url()).pathname)).artifacts[0].hints.format).toBe("fio");
});

test("markup in a label stays text in a chart", async ({ page }) => {
  const markup = "<b>x</b> %{y}";
  await page.goto("/upload?study=Markup");
  await upload(page, "nvme", [iostat("a.txt", 100, 100, "0.50")]);
  await page.getByRole("button", { name: "Upload more" }).click();
  await upload(page, markup, [iostat("b.txt", 200, 200, "0.50")]);
  await expect(page.getByText("1 run succeeded")).toBeVisible();
  await page.getByRole("link", { name: "Compare this study" }).click();
  await expect(page.locator(".ytick")).toHaveText(markup);
});
