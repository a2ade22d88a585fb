import { comparisonOf } from "./support/figures";
import { expect, fromApi, inspect, plotted, test } from "./support/test";

test("a launch is previewed, watched and read back to its raw file", async ({ page }) => {
  await page.goto("/launch?target=local");
  await page.getByLabel("Volume").selectOption("ram");
  await expect(page.getByLabel("Engine")).toContainText("psync (default)");
  await page.getByLabel("Block size").fill("lots");
  await expect(page.getByLabel("Block size")).toHaveAccessibleDescription(/give a size such as/);
  await page.getByLabel("Block size").fill("8k");
  await page.getByRole("textbox", { name: "Size", exact: true }).fill("16m");
  await page.getByLabel("Runtime").fill("6");
  await page.getByLabel("Repeats").fill("1");
  await page.getByRole("textbox", { name: "Study" }).fill("The lab's study");
  await expect(page.getByRole("group", { name: "the command" })).toContainText(`--study 'The lab'\\''s study'`);
  await expect(page.getByLabel("Ramp-up")).toHaveAttribute("placeholder", "1");
  await inspect(page, "launch");
  await page.getByRole("button", { name: "Launch 1 run" }).click();

  await expect(page.getByRole("progressbar", { name: "Benchmark progress" })).toBeAttached();
  await expect(page.getByText("Succeeded", { exact: true })).toBeVisible({ timeout: 90_000 });
  const raw = await page
    .getByRole("region", { name: "Results" })
    .getByRole("link", { name: "fio.json" })
    .first()
    .getAttribute("href");
  const { jobs } = await (await page.request.get(raw!)).json();
  await expect(page.getByRole("row", { name: /^IOPS/ })).toContainText(
    `${jobs[0].read.iops.toLocaleString("en-US", { maximumFractionDigits: 0, roundingMode: "halfEven" })}/s`,
  );

  const run = await fromApi(page, new URL(page.url()).pathname);
  const { id } = run.series.find(
    (one: { metric: string; labels: { source: string } }) => one.metric === "iops" && one.labels.source === "fio",
  );
  const [series] = await fromApi(page, `/series?id=${id}`);
  expect(Object.values(await plotted(page))[0].y).toEqual(series.values);
  await expect(page.getByText("Shaded: the measurement window.").first()).toBeVisible();

  await page.getByRole("button", { name: "Edit labels" }).click();
  await page.getByLabel("name of label 1").fill("build");
  await page.getByLabel("value of label 1").fill("<b>42</b>");
  await page.getByRole("button", { name: "Save labels" }).click();
  await expect(page.getByRole("region", { name: "Labels" })).toContainText("build <b>42</b>");
  await inspect(page, "run");
});

test("a running benchmark outlives a lost connection, and can be cancelled", async ({ page }) => {
  await page.goto("/launch?target=local&study=cancelled&volume=data=ram&param=size=16m&param=runtime=600");
  await page.getByLabel("Repeats").fill("1");
  await page.getByRole("button", { name: "Launch 1 run" }).click();
  await expect(page.getByText(/About .* left/)).toBeVisible();
  await page.context().setOffline(true);
  await expect(page.getByText(/may be out of date/).first()).toBeVisible();
  await page.context().setOffline(false);
  await expect(page.getByText(/may be out of date/)).toHaveCount(0);
  await inspect(page, "run-live");

  await page.getByRole("button", { name: "Cancel run" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Cancel run" }).click();
  await expect(page.getByText("Cancelled", { exact: true })).toBeVisible({ timeout: 60_000 });
  expect((await fromApi(page, new URL(page.url()).pathname)).status).toBe("cancelled");
  await expect(page.getByRole("log")).toContainText("Cancelled by admin");
  await inspect(page, "run-cancelled");
});

test("the run list keeps its filters and ticks in the URL, and compares what is ticked", async ({ page }) => {
  await page.goto("/runs");
  await page.getByRole("checkbox", { name: /^Disk against RAM/ }).click();
  await page.getByRole("textbox", { name: "Filter by label" }).fill("rw=randw");
  await page.getByRole("option", { name: "rw=randwrite" }).click();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("checkbox", { name: /Tick run/ })).toHaveCount(6);
  await page.getByLabel("Tick all runs on this page").click();
  await page.reload();
  await expect(page.getByRole("checkbox", { name: /Tick run/, checked: true })).toHaveCount(6);
  await inspect(page, "runs");
  await page.getByLabel("Search runs").fill("no such words");
  await expect(page.getByText("No run matches")).toBeVisible();

  await page.getByRole("link", { name: "Compare 6 runs" }).click();
  await expect(page).toHaveURL(/metric=iops&by=storage&baseline=disk/);
  await page.getByLabel("Baseline").selectOption("ram");
  await expect(page).toHaveURL(/baseline=ram/);
  const { cells } = await comparisonOf(page);
  await expect.poll(async () => (await plotted(page)).bars.x).toEqual([cells[0].ratio]);
});
