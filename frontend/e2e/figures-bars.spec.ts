import { existsSync, readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { chooseChart, comparisonOf, exported, settled, upload } from "./support/figures";
import { file, iostat } from "./support/files";
import { expect, inspect, plotted, test } from "./support/test";

const SAMPLES = "../../shared/samples/published";

const table = (heading: string, rows: (string | number)[][]) =>
  file("results.csv", [heading, ...rows.map((row) => row.join(",")), ""].join("\n"));
const cases = (page: Page) => page.getByRole("group", { name: "cases", exact: true });
const chart = (page: Page) => page.locator(".js-plotly-plot");

async function open(page: Page, study: string) {
  await page.goto(`/compare?study=${encodeURIComponent(study)}`);
  await settled(page);
}

test("a ratio figure judges an overhead budget, excludes a trial, and exports", async ({ page, context }) => {
  const quiet = [-200, -100, 0, 100, 200];
  const trials = (platform: string, bs: string, mean: number, noise = quiet) =>
    noise.map((offset, place) => ["PMEM", platform, bs, place + 1, mean + offset]);
  await upload(page, "Overhead", [
    table("Storage,Platform,Block size,Trial,IOPS", [
      ...trials("native", "4k", 100_000),
      ...trials("esxi", "4k", 99_000),
      ...trials("kvm", "4k", 97_000),
      ...trials("native", "64k", 50_000),
      ...trials("esxi", "64k", 48_000, [500, 250, 0, -250, -500]),
      ...trials("kvm", "64k", 46_000),
      ...trials("kvm", "512k", 9000),
    ]),
  ]);
  await open(page, "Overhead");
  await expect(page).toHaveURL(/chart=ratio&metric=iops&by=platform&baseline=native/);
  await page.getByLabel("Overhead budget").fill("4");
  await expect(page.getByText("Overhead under 4% is refuted in 1 of 4 cases").first()).toBeVisible();
  await page.reload();
  await expect(cases(page).locator("tbody tr")).toHaveText([
    /4k.*ESXi.*shown/,
    /4k.*KVM.*shown/,
    /64k.*ESXi.*undecided/,
    /64k.*KVM.*refuted/,
  ]);
  const drawn = await plotted(page);
  const { cells }: { cells: { ratio: number; high: number }[] } = await comparisonOf(page);
  expect(drawn.bars.x).toEqual([0.99, 0.97, 0.96, 0.92]);
  expect(drawn.intervals.error_x.array).toEqual(cells.map((cell) => cell.high - cell.ratio));
  expect(drawn.trials.x).toHaveLength(20);
  expect(drawn.bars).toMatchObject({ type: "scatter", marker: { symbol: ["square", "diamond", "square", "diamond"] } });
  const layout = await chart(page).evaluate((plot) => Reflect.get(plot, "layout"));
  expect(layout.shapes).toMatchObject([{ x0: 1 }, { x0: 0.96 }]);
  expect(layout.xaxis.range[0]).toBeGreaterThan(0.85);
  await expect(page.getByRole("region", { name: "Cases with no partner" })).toContainText(/differs in.*512k/);
  await inspect(page, "figure-ratio");

  await cases(page)
    .getByRole("button", { name: /^Runs of 4k.*ESXi/ })
    .click();
  await expect(page.getByRole("dialog").getByRole("link", { name: "results.csv" })).toHaveCount(10);
  await page
    .getByRole("row", { name: /98,800/ })
    .getByRole("button", { name: /^Exclude/ })
    .click();
  await page.getByLabel("Reason").fill("A <b>backup</b> ran");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("row", { name: /98,800/ })).toContainText("A <b>backup</b> ran");
  await expect(page.getByLabel("Reason")).toBeHidden();
  await inspect(page, "figure-trials");
  await page.getByRole("button", { name: "Close" }).click();
  await expect.poll(async () => (await plotted(page)).bars.x[0]).toBe(0.9905);
  const leftOut = page.getByRole("region", { name: "Left out" });
  await expect(leftOut).toContainText("A <b>backup</b> ran");

  const svg = String(await exported(page, "SVG"));
  for (const words of ["IOPS relative to native", "n = 4 and 5", "4% budget", "is refuted", "&lt;b&gt;backup"]) {
    expect(svg).toContain(words);
  }
  const png = await exported(page, "PNG");
  expect(png.toString("latin1", 1, 4)).toBe("PNG");
  expect(png.readUInt32BE(20)).toBe(2 * Number(/height="(\d+)"/.exec(svg)![1]));
  expect(String(await exported(page, "CSV"))).toContain("0.9905");

  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.getByRole("button", { name: "Copy link" }).click();
  await expect(page.getByRole("button", { name: "Copied" })).toBeVisible();
  const link = new URL(await page.evaluate(() => navigator.clipboard.readText()));
  expect(Object.fromEntries(link.searchParams)).toEqual(Object.fromEntries(new URL(page.url()).searchParams));

  await leftOut.getByRole("button", { name: /^Take back/ }).click();
  await expect.poll(async () => (await plotted(page)).bars.x[0]).toBe(0.99);

  await page.setViewportSize({ width: 390, height: 664 });
  await page.reload();
  await expect(page.getByRole("status").filter({ hasText: "of native" })).toBeInViewport({ ratio: 1 });
});

test("values read the right way where lower is better, and keep a side with no partner", async ({ page }) => {
  await upload(page, "Latencies", [
    table("Storage,Block size,Latency (us)", [
      ["NVMe", "4k", 120],
      ["PMEM", "4k", 10],
      ["RAM", "4k", "< 2"],
      ["PMEM", "64k", 40],
    ]),
  ]);
  await open(page, "Latencies");
  await chooseChart(page, "Values");
  const values = async () => (await plotted(page)).bars.x.map((value) => value && Number(value.toFixed(4)));
  await expect.poll(values).toEqual([120, 10, 2, 40]);
  await expect(chart(page)).toContainText(/baseline.*12× lower.*< 2 µs\s+more than 60× lower.*no partner/);

  await page.getByText("Normalised", { exact: true }).click();
  await expect(page).toHaveURL(/scale=normalised/);
  await expect.poll(values).toEqual([1, 0.0833, 0.0167, null]);

  await page.getByRole("region", { name: "Cases with no partner" }).getByRole("link").click();
  await page.getByRole("button", { name: "Exclude this trial" }).click();
  await page.getByLabel("Reason").fill("Wrong disk");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("note").filter({ hasText: "Excluded from comparisons" })).toContainText("Wrong disk");
  await page.getByRole("button", { name: "Take back this trial" }).click();
  await expect(page.getByText("Wrong disk")).toHaveCount(0);
});

test("a breakdown stacks the parts, and keeps a bound a bound", async ({ page }) => {
  const roles = [
    ["role", "sda=data"],
    ["role", "sdb=log"],
  ];
  await upload(page, "Parts", [iostat("a.txt", 1000, 400, "0.57")], [...roles, ["label", "storage=nvme"]]);
  await upload(page, "Parts", [iostat("b.txt", 1500, 1600, "0.00")], [...roles, ["label", "storage=pmem"]]);
  await open(page, "Parts");
  await expect(page.getByRole("radio", { name: "Breakdown" })).toBeChecked();
  await expect(page.getByLabel("Metric", { exact: true })).toHaveCount(0);
  expect(await plotted(page)).toMatchObject({
    "data reads": { x: [1000, 1500] },
    "data writes": { x: [400, 1600] },
    "log writes": { x: [200, 800] },
  });
  await expect(cases(page).getByRole("row", { name: /^Total/ })).toContainText("2.438×");
  await expect(page.getByRole("region", { name: "Request size" })).toContainText("8 KiB");
  await expect(page.getByRole("region", { name: /latency/i })).toContainText(/more than 57× lower.*< 10 µs/);
});

test("the iostat tables of the Oracle test of 2018 give their ratios", async ({ page }) => {
  test.skip(!existsSync(SAMPLES), "The published iostat tables are not beside this checkout.");
  for (const [name, storage] of [
    ["nvme", "nvme"],
    ["vpmem", "pmem"],
  ]) {
    const text = readFileSync(`${SAMPLES}/oracle-2018-${name}.iostat.txt`, "utf8");
    const fields = [
      ["role", "*11=log"],
      ["role", "*=data"],
      ["label", `storage=${storage}`],
      ["label", "platform=esxi"],
    ];
    await upload(page, "Oracle 2018", [file(`${name}.txt`, text)], fields);
  }
  await open(page, "Oracle 2018");
  for (const ratio of ["1.397×", "3.042×", "16.73×", "4.498×"]) await expect(cases(page)).toContainText(ratio);
  await expect(chart(page)).toContainText("4.498×");
  await inspect(page, "figure-breakdown");
});
