import type { Page } from "@playwright/test";
import { chooseChart, comparisonOf, settled } from "./support/figures";
import { file, iostat } from "./support/files";
import { expect, fromApi, inspect, plotted, test } from "./support/test";

const STUDY = "Written iostat tables";

async function choose(page: Page, storage: string, files: ReturnType<typeof file>[]) {
  await page.getByLabel("Result files").setInputFiles(files);
  await page.getByRole("textbox", { name: "Storage", exact: true }).fill(storage);
  await page.keyboard.press("Tab");
}
const store = (page: Page, runs: number) => page.getByRole("button", { name: `Import ${runs} run` }).click();

test("uploads report on each file, and become a chart with intervals and bounds", async ({ page }) => {
  await page.goto("/upload");
  await inspect(page, "upload-empty");
  const nvme = [1, 2, 3].map((n) => iostat(`nvme-${n}.txt`, 1000 + 10 * n, 400 + 4 * n, "0.50"));
  await choose(page, "nvme", [...nvme, file("notes.txt", "These are no results.\n")]);
  await expect(page.getByRole("group", { name: "chosen files" }).getByRole("row", { name: /notes.txt/ })).toContainText(
    "Unreadable",
  );
  await page.getByRole("textbox", { name: "Study", exact: true }).fill(STUDY);
  await page.getByRole("textbox", { name: "Platform", exact: true }).fill("esxi");
  await page.keyboard.press("Tab");
  for (const [device, role] of [
    ["sda", "Data"],
    ["sdb", "Log"],
  ]) {
    await page.getByRole("textbox", { name: `${role} devices` }).click();
    await page.getByRole("option", { name: device }).click();
    await page.keyboard.press("Escape");
  }
  await page.getByLabel("Make").selectOption("file");
  await page.getByLabel("Also store 1 unreadable file").check();
  await store(page, 4);
  await expect(page.getByText("Parsed, and 1 run failed")).toBeVisible();
  await expect(page.getByRole("alert")).toContainText("notes.txt");
  await inspect(page, "upload-outcome");

  await page.getByRole("button", { name: "Import more" }).click();
  await choose(page, "vPMEM", [
    nvme[0],
    ...[1, 2, 3].map((n) => iostat(`pmem-${n}.txt`, 1500 + 30 * n, 1200 + 20 * n, "0.00")),
  ]);
  await expect(page.getByRole("region", { name: "1 file left out" })).toContainText("nvme-1.txt");
  await store(page, 3);
  await expect(page.getByText("All parsed")).toBeVisible();

  await page.getByRole("link", { name: "Compare this study" }).click();
  await expect(page).toHaveURL(/chart=breakdown/);
  await chooseChart(page, "Ratio");
  await page.getByText("Split, filter and pair").click();
  for (const label of ["role", "direction"]) {
    await page.getByRole("textbox", { name: "Split across" }).fill(label);
    await page.getByRole("listbox").getByRole("option", { name: label }).click();
  }
  await page.keyboard.press("Escape");
  await expect(page).toHaveURL(/across=role&across=direction/);
  await settled(page);
  const { cells, totals } = await comparisonOf(page);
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

  await page.getByLabel("Metric", { exact: true }).selectOption("latency_mean");
  await expect(page.getByRole("group", { name: "cases" }).getByRole("row").nth(1)).toContainText(
    /vPMEM.*< 0.02×.*< 10 µs/,
  );
  await chooseChart(page, "Values");
  await expect(page.locator(".js-plotly-plot")).toContainText("< 10 µs");
  await inspect(page, "compare-bounds");

  await page.getByRole("region", { name: "Left out" }).getByRole("link").click();
  await expect(page.getByRole("alert").first()).toContainText("notes.txt");
  await inspect(page, "run-failed");
  await page.getByRole("button", { name: "Hints" }).click();
  await page.getByLabel("Format").fill("fio");
  await page.getByRole("button", { name: "Save hints" }).click();
  await expect(page.getByRole("row", { name: /notes.txt/ })).not.toContainText("not recognised");
  expect((await fromApi(page, new URL(page.url()).pathname)).artifacts[0].hints.format).toBe("fio");
});

test("markup in a label stays text in a chart", async ({ page }) => {
  const markup = "<b>x</b> %{y}";
  await page.goto("/upload?study=Markup");
  await choose(page, "nvme", [iostat("a.txt", 100, 100, "0.50")]);
  await store(page, 1);
  await page.getByRole("button", { name: "Import more" }).click();
  await choose(page, markup, [iostat("b.txt", 200, 200, "0.50")]);
  await store(page, 1);
  await expect(page.getByText("All parsed")).toBeVisible();
  await page.getByRole("link", { name: "Compare this study" }).click();
  await expect(page.locator(".ytick").last()).toHaveText(markup);
});
