import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { chooseChart, upload } from "./support/figures";
import { file } from "./support/files";
import { expect, inspect, test } from "./support/test";

const HISTOGRAMS = "../backend/tests/formats/fixtures/fio/3.33-hist.out";

interface Trace {
  name: string;
  x: number[];
  y: (number | null)[];
  z: (number | null)[][];
  yaxis?: string;
  error_y: { array: number[] };
  marker: { symbol: string[] };
  line: { color: string; dash: string };
}
interface Chart {
  data: Trace[];
  layout: { xaxis: { type: string; range: number[] }; yaxis: { type: string }; shapes?: Record<string, number>[] };
}

const chartAt = (page: Page, place: number) => page.locator(".js-plotly-plot").nth(place);

async function read(page: Page, place = 0) {
  await expect(chartAt(page, place).locator(".xtick").first()).toBeAttached();
  const { data, layout } = await chartAt(page, place).evaluate((element) => {
    const { data, layout } = element as unknown as Chart;
    return { data, layout };
  });
  return { layout, traces: Object.fromEntries(data.map((trace) => [trace.name, trace])) };
}

const near = (values: (number | null)[], digits = 6) =>
  values.map((value) => (value === null ? null : expect.closeTo(value, digits)));

/** Each row becomes three trials, whose figures lie 1% apart around the row's. */
function table(heading: string, rows: [labels: string, ...figures: (number | string)[]][]) {
  const lines = rows.flatMap(([labels, ...figures]) =>
    [0.99, 1, 1.01].map((factor) =>
      [labels, ...figures.map((one) => (typeof one === "number" ? (one * factor).toFixed(2) : one))].join(),
    ),
  );
  return file("results.csv", [heading, ...lines, ""].join("\n"));
}

async function build(page: Page, study: string, chart: string, files: ReturnType<typeof file>[]) {
  for (const one of files) await upload(page, study, [one]);
  await page.goto(`/compare?study=${encodeURIComponent(study)}`);
  await chooseChart(page, chart);
}

async function clickOn(page: Page, selector: string, place = 0) {
  const mark = chartAt(page, place).locator(selector).last();
  await mark.scrollIntoViewIfNeeded();
  const box = (await mark.boundingBox())!;
  await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2, { steps: 3 });
  await expect(chartAt(page, place).locator(".hovertext")).toBeVisible();
  await page.mouse.down();
  await page.mouse.up();
}

const row = (page: Page, name: string, text: RegExp) =>
  page.getByRole("group", { name, exact: true }).getByRole("row").filter({ hasText: text });

test("latency stands on a log axis, with bounds and ratios", async ({ page }) => {
  await build(page, "Written to draw latencies", "Latency", [
    table("Storage,Latency (us),p95 latency (us),p99 latency (us)", [
      ["NVMe", 200, 400, 900],
      ["PMEM", "< 10", 20, 30],
    ]),
  ]);
  await expect(chartAt(page, 0)).toContainText("p99");
  const { traces, layout } = await read(page);
  expect(layout.yaxis.type).toBe("log");
  expect(traces.NVMe.y).toEqual(near([200e-6, null, 400e-6, 900e-6], 9));
  expect(traces.PMEM.y).toEqual(near([10e-6, null, 20e-6, 30e-6], 9));
  expect(traces.PMEM.marker.symbol[0]).toBe("triangle-down");
  expect(traces["NVMe trials"].y).toHaveLength(9);
  await expect(chartAt(page, 0)).toContainText("< 10 µs");
  await expect(row(page, "latencies", /PMEM.*Mean/)).toContainText(/< 10 µs.*< 0.05×/);
  await expect(row(page, "latencies", /PMEM.*p99/)).toContainText(/30 µs.*n = 3.*0.0333×/);
  await expect(row(page, "latencies", /NVMe.*p99/)).toContainText(/900 µs.*baseline/);
  await inspect(page, "curves-latency");
});

test("a histogram gives the share of operations that were slower", async ({ page }) => {
  const text = readFileSync(HISTOGRAMS, "utf8");
  const jobs: { read: Record<string, { bins: Record<string, number> }> }[] = JSON.parse(text).jobs;
  const bins = jobs.flatMap(({ read }) => Object.entries(read.clat_ns.bins));
  const countOf = (some: typeof bins) => some.reduce((sum, [, count]) => sum + count, 0);
  await build(page, "Written to draw distribution", "Latency", [file("fio.json", text)]);
  const { traces, layout } = await read(page, 1);
  const [line] = Object.values(traces);
  expect([layout.xaxis.type, layout.yaxis.type]).toEqual(["log", "log"]);
  expect(line.x).toHaveLength(new Set(bins.map(([nanoseconds]) => nanoseconds)).size);
  const slower = line.x.map((time) => countOf(bins.filter(([nanoseconds]) => Number(nanoseconds) > time * 1e9 + 0.5)));
  const shares = slower.slice(0, -1).map((count) => (100 * count) / countOf(bins));
  expect(line.y).toEqual(near([...shares, shares.at(-1)!]));
});

test("a second metric has its own axis, unless the units are the same", async ({ page }) => {
  await build(page, "Written to draw two metrics", "Two metrics", [
    table("Storage,IOPS,CPU %,log_flushes (1/s),log_flush_waits (1/s)", [
      ["NVMe", 20_000, 40, 5000, 9000],
      ["PMEM", 30_000, 75, 8000, 300],
    ]),
  ]);
  await expect(chartAt(page, 0)).toContainText("right axis");
  const { traces } = await read(page);
  expect(traces.IOPS.y).toEqual(near([20_000, 30_000]));
  expect(traces.IOPS.error_y.array).toEqual(near([200, 300]));
  expect(traces["CPU busy (right axis)"]).toMatchObject({ y: near([40, 75]), yaxis: "y2" });
  await expect(row(page, "sides", /PMEM/)).toContainText(/30,000\/s.*1.5×.*75%.*1.875×/);

  await page.getByRole("button", { name: /^75%: runs of/ }).press("Enter");
  await expect(page.getByRole("dialog")).toContainText(/74.2%.*75%.*75.8%/);
  await page.keyboard.press("Escape");

  await page.getByLabel("Metric", { exact: true }).selectOption("log_flushes");
  await page.getByLabel("Second metric").selectOption("log_flush_waits");
  await expect(chartAt(page, 0)).toContainText("Log flush waits");
  const shared = (await read(page)).traces;
  expect(shared["Log flushes"].y).toEqual(near([5000, 8000]));
  await expect(page.getByText("Pale bar: Log flush waits, lower is better.")).toBeVisible();
  expect(shared["Log flush waits"].y).toEqual(near([9000, 300]));
  await expect(chartAt(page, 0).locator(".y2tick")).toHaveCount(0);
  await expect(chartAt(page, 0).locator(".annotation")).toHaveText(["5,000/s", "8,000/s", "9,000/s", "300/s"]);
});

test("scaling has its ideal line and efficiency, and a point opens its trials", async ({ page }) => {
  await build(page, "Written to draw scaling", "Scaling", [
    table("Storage,VMs,IOPS", [
      ["NVMe,1", 50_000],
      ["NVMe,2", 80_000],
      ["NVMe,4", 90_000],
      ["PMEM,1", 100_000],
      ["PMEM,2", 190_000],
      ["PMEM,4", 320_000],
    ]),
  ]);
  await expect(chartAt(page, 0)).toContainText("80%");
  const { traces } = await read(page);
  expect(traces.PMEM).toMatchObject({ x: [1, 2, 4], y: near([100_000, 190_000, 320_000]), line: { color: "#d55e00" } });
  expect(traces["PMEM ideal"].y).toEqual(near([100_000, 200_000, 400_000]));
  expect(traces["NVMe trials"].y).toHaveLength(9);
  await expect(row(page, "points", /4 VMs.*NVMe/)).toContainText(/90,000\/s.*200,000\/s.*45%.*% to /);

  await clickOn(page, ".scatterlayer .point");
  await expect(page.getByRole("dialog")).toContainText(/316,800\/s.*320,000\/s.*323,200\/s/);
});

test("a sweep is a heat map and a latency curve, with the knee in both", async ({ page }) => {
  await build(page, "Written to draw sweep", "Sweep", [
    table("Storage,Threads,Queue depth,IOPS,Latency (us)", [
      ["NVMe,1,1", 10_000, 100],
      ["NVMe,1,4", 38_000, 105],
      ["NVMe,1,32", 150_000, 213],
      ["NVMe,4,1", 39_000, 103],
      ["NVMe,4,4", 120_000, 133],
      ["NVMe,4,32", 400_000, 320],
      ["NVMe,16,4", 290_000, 221],
      ["NVMe,16,32", 410_000, 1249],
    ]),
  ]);
  const curve = await read(page, 1);
  const map = await read(page);
  expect(map.traces["heat map"].z).toEqual([
    near([10_000, 38_000, 150_000]),
    near([39_000, 120_000, 400_000]),
    near([null, 290_000, 410_000]),
  ]);
  expect(map.layout.shapes!.map(({ x0, x1, y0, y1 }) => [(x0 + x1) / 2, (y0 + y1) / 2])).toEqual([near([2, 1])]);
  await expect(
    chartAt(page, 0)
      .locator(".annotation")
      .getByText(/^[\d,]+\/s$/),
  ).toHaveCount(8);
  expect(curve.traces.knee).toMatchObject({ x: near([400_000]), y: near([0.32]) });
  expect(curve.traces["16 threads"]).toMatchObject({ x: near([290_000, 410_000]), y: near([0.221, 1.249]) });
  expect(curve.traces["16 threads"].line.dash).not.toBe(curve.traces["4 threads"].line.dash);
  await expect(row(page, "settings", /Knee.*\/s/)).toContainText(/400,000\/s.*320 µs/);
  await inspect(page, "curves-sweep");

  await clickOn(page, ".annotation");
  await expect(page.getByRole("dialog")).toContainText(/405,900\/s.*410,000\/s.*414,100\/s/);
});

test("series lie over each other, and a zoom moves both charts and fetches finer data", async ({ page }) => {
  const seconds = Array.from({ length: 6000 }, (_, place) => place + 1);
  const rate = (level: number, second: number) => Math.round(level * Math.min(second / 600, 1)) + (second % 7) * 10;
  function recording(storage: string, level: number, day: string) {
    const series = (metric: string, unit: string, values: number[]) => ({
      metric,
      unit,
      start: `${day}T09:00:00Z`,
      seconds,
      values,
    });
    const result = {
      labels: { storage },
      window: { start: `${day}T09:10:00Z`, end: `${day}T10:40:00Z` },
      measurements: [
        { metric: "iops", value: level },
        { metric: "cpu_busy", value: level / 100, unit: "%" },
      ],
    };
    const rates = seconds.map((second) => rate(level, second));
    const busy = rates.map((value) => value / 100);
    const all = [series("iops", "1/s", rates), series("cpu_busy", "%", busy)];
    return file(`${storage}.json`, JSON.stringify({ pmemdash: 1, results: [result], series: all }));
  }
  await build(page, "Written to draw series", "Series", [
    recording("nvme", 2000, "2024-03-01"),
    recording("pmem", 5000, "2024-03-02"),
  ]);
  await page.getByLabel("Second metric").selectOption("cpu_busy");
  await read(page, 1);
  const lineOf = async (place: number) =>
    Object.values((await read(page, place)).traces).find((trace) => trace.name.startsWith("PMEM"))!;
  const whole = await read(page);
  const coarse = await lineOf(0);
  expect(Object.keys(whole.traces)).toHaveLength(2);
  expect(whole.layout.shapes).toMatchObject([{ x0: 0, x1: 600 }]);
  expect(coarse.x.length).toBeLessThan(1100);
  expect(coarse.y).toEqual(coarse.x.map((second) => rate(5000, second)));
  await expect(row(page, "series", /PMEM.*IOPS/)).toContainText(/5,030\/s.*5,000\/s.*5,060\/s.*600 s/);
  await inspect(page, "curves-series");

  const area = chartAt(page, 0).locator(".nsewdrag");
  await expect.poll(async () => (await area.boundingBox())!.width).toBeGreaterThan(600);
  await area.scrollIntoViewIfNeeded();
  const box = (await area.boundingBox())!;
  await page.mouse.move(box.x + box.width * 0.5, box.y + 60);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width * 0.6, box.y + 60, { steps: 4 });
  await page.mouse.up();
  await expect(page.getByText("Every sample is drawn.")).toBeVisible();
  await expect.poll(async () => (await lineOf(1)).x[0]).toBeGreaterThan(2900);
  const [fine, zoomed, linked] = [await lineOf(0), await read(page), await read(page, 1)];
  expect(zoomed.layout.xaxis.range).toEqual(near([3000, 3600], -1.5));
  expect(linked.layout.xaxis.range).toEqual(zoomed.layout.xaxis.range);
  expect(fine.x.length).toBeGreaterThan(580);
  expect(fine.x).toEqual(fine.x.map((_, place) => fine.x[0] + place));
  expect(fine.y).toEqual(fine.x.map((second) => rate(5000, second)));

  await page.getByLabel("From, in seconds").fill("100");
  await page.getByLabel("To, in seconds").fill("120");
  await page.keyboard.press("Enter");
  await expect.poll(async () => (await read(page, 1)).layout.xaxis.range).toEqual([100, 120]);
  await page.getByRole("button", { name: "Show all" }).click();
  await expect.poll(async () => (await lineOf(0)).x).toEqual(coarse.x);
});
