import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "@playwright/test";
import { upload } from "./support/figures";
import { file } from "./support/files";
import { fioLog, qmpPolls } from "./support/migrations";
import { expect, fromApi, plotted, test } from "./support/test";

const HOSTILE = "=1+1 <b>x</b> </script> $(id)";
const NOTES = `Why **this** matters: <!-- <script> ${HOSTILE} ![a beacon](https://example.org/b.png) on 192.168.7.21.`;
const STUDY = "Written for a report";

/** Three trials of each case, 1% apart. It has more cases than a page of a table has rows. */
function results() {
  const rows = ["nvme", HOSTILE].flatMap((storage, side) =>
    [1, 2, 4].flatMap((threads) =>
      [1, 2, 4, 8, 16, 32, 64].flatMap((depth) =>
        [0.99, 1, 1.01].map((noise) => {
          const iops = noise * (1 + 1.5 * side) * 9000 * Math.sqrt(threads * Math.min(depth, 16));
          const latency = (1e6 * threads * depth) / iops;
          return [storage, threads, depth, ...[iops, latency, 3 * latency].map((one) => one.toFixed(2))].join();
        }),
      ),
    ),
  );
  return file("results.csv", ["storage,threads,iodepth,IOPS,Latency (us),p99 latency (us)", ...rows, ""].join("\n"));
}

async function post(page: Page, path: string, data: object, method = "POST") {
  const headers = { "X-CSRF-Token": (await fromApi(page, "/auth/sign-in")).csrf_token };
  const response = await page.request.fetch(`/api/v1${path}`, { method, data, headers });
  expect(response.ok(), await response.text()).toBe(true);
  return response.json();
}

test("a report opens offline with the API's numbers, asks for nothing, and keeps text as text", async ({
  page,
  browser,
  scratch,
}) => {
  const migration = [fioLog("fio_iops.1.log", 40_000, 53), qmpPolls("query-migrate.json", 53)];
  await Promise.all([
    upload(page, STUDY, [results()]),
    upload(page, STUDY, migration, [
      ["label", "storage=pmem"],
      ["hint", "zone=UTC"],
    ]),
  ]);
  await post(page, `/studies/${STUDY}`, { notes: NOTES }, "PATCH");
  const sides = { by: "storage", baseline: "nvme" };
  const few = { where: { threads: "1", iodepth: "1" }, ...sides };
  const specs = [
    { chart: "values", metric: "iops", ...sides, where: { storage: ["nvme", HOSTILE] } },
    { chart: "ratio", metric: "iops", ...few },
    { chart: "latency", ...few },
    { chart: "two_metrics", metric: "iops", second_metric: "latency_mean", ...few },
    { chart: "scaling", metric: "iops", x: "threads", where: { iodepth: "1" } },
    { chart: "sweep", metric: "iops", where: { storage: "nvme" } },
    { chart: "series", metric: "iops" },
    { chart: "timeline" },
  ];
  const saved = [];
  for (const spec of specs) {
    saved.push(await post(page, "/figures", { study: STUDY, title: spec.chart, caption: HOSTILE, spec }));
  }
  const answer = await post(page, "/figures/data", saved[0].request);
  const { cells } = answer.comparisons[0];

  await page.goto(`/studies/${saved[0].study_id}`);
  await page.getByRole("button", { name: "Export" }).first().click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("menuitem", { name: /^Report/ }).click(),
  ]);
  const path = join(process.env.PMEMDASH_SCREENSHOTS ?? scratch, download.suggestedFilename());
  await download.saveAs(path);
  await page.close();
  expect(readFileSync(path, "utf8")).not.toContain("192.168.7.21");

  const reader = await browser.newPage({ offline: true, colorScheme: "dark", storageState: undefined });
  const [requests, faults]: string[][] = [[], []];
  reader.on("request", (request) => request.url().startsWith("data:") || requests.push(request.url()));
  reader.on("pageerror", (error) => faults.push(error.message));
  reader.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  await reader.goto(pathToFileURL(path).href);

  for (const { number } of saved) {
    await expect(reader.locator(`#figure-${number} .js-plotly-plot .xtick`).first()).toBeAttached();
  }
  await expect(reader.locator("html")).toHaveAttribute("data-mantine-color-scheme", "light");
  const first = reader.locator("#figure-1");
  await expect(first.getByRole("status")).toHaveText(answer.sentence);
  const rows = first.getByRole("group", { name: "cases", exact: true }).locator("tbody tr");
  const digits = await rows.evaluateAll((all) =>
    all.map((row) => [...row.querySelectorAll<HTMLElement>("td > span[title]")].map((one) => parseFloat(one.title))),
  );
  expect(cells).toHaveLength(21);
  expect(digits).toEqual(cells.map((cell: Record<string, number>) => [cell.ratio, cell.value, cell.baseline_value]));
  const bars = Object.values(await plotted(reader)).flatMap((trace) => trace.x);
  expect(bars).toEqual(expect.arrayContaining(cells.map((cell: { value: number }) => cell.value)));

  await expect(rows.first()).toContainText(HOSTILE);
  const ratio = reader.locator("#figure-2 .js-plotly-plot");
  await ratio.scrollIntoViewIfNeeded();
  await ratio.locator(".barlayer .point").last().hover({ force: true });
  await expect(ratio.locator(".hovertext")).toContainText(HOSTILE);
  await expect(reader.getByRole("region", { name: "Notes" })).toContainText(`<!-- <script> ${HOSTILE}`);
  await expect(reader.locator("main").locator("b:text-is('x'), script, img")).toHaveCount(0);

  await expect(reader.locator("button, input, select, summary, a:not([href^='#'], [href^='https:'])")).toHaveCount(0);
  await expect(reader.locator("main")).not.toContainText(/Click a|Drag to|zoom in/);
  const overflow = (all: Element[]) => all.filter((one) => one.scrollWidth > one.clientWidth).length;
  expect(await reader.locator("[role=group]:has(> table)").evaluateAll(overflow)).toBe(0);
  expect({ requests, faults }).toEqual({ requests: [pathToFileURL(path).href], faults: [] });
  await reader.close();
});
