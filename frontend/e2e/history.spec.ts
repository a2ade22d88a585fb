import type { Page } from "@playwright/test";
import { exported, upload } from "./support/figures";
import { file } from "./support/files";
import { expect, fromApi, inspect, plotted, test } from "./support/test";

const STEP = 24;
const NOTE = '<a href="/x">New</a> <b>firmware</b> & %{y}';

/** One night's table: native holds its level, and from the new kernel on the guest loses a tenth. */
function night(place: number) {
  const day = new Date(Date.UTC(2024, 2, 1 + place)).toISOString().slice(0, 10);
  const noise = ((place * 37) % 11) * 150 - 750;
  const rows = Object.entries({ native: 100_000, kvm: (place < STEP ? 96_000 : 86_400) + noise }).flatMap(
    ([platform, mean]) => [-300, 0, 300].map((offset, trial) => `cxl,${platform},${trial + 1},${mean + offset}`),
  );
  const text = ["Storage,Platform,Trial,IOPS", ...rows.map((row) => `${row}.${place}`), ""].join("\n");
  return file(`${day}/${place < STEP ? "6.1.0" : "6.8.0"}/results.csv`, text);
}

function uploadNights(page: Page, study: string, from: number, to: number) {
  const files = Array.from({ length: to - from }, (_, nth) => night(from + nth));
  return upload(page, study, files, [
    ["pattern", "{date}/{kernel}/*"],
    ["label", "machine=night-owl"],
  ]);
}

test("a step in a history is found, explained, accepted and annotated, and the decision lasts", async ({ page }) => {
  await uploadNights(page, "Nightly", 0, 36);
  await expect.poll(async () => (await fromApi(page, "/change-points?study=Nightly")).items).toHaveLength(1);
  await page.goto("/");
  await expect(page.getByRole("region", { name: "Open change points" })).toContainText("worse");

  await page.getByRole("link", { name: "History", exact: true }).click();
  await page.getByLabel("Search cases").fill("night-owl");
  await expect(page).toHaveURL("/history?q=night-owl");
  const cases = page.getByRole("group", { name: "cases" }).locator("tbody tr");
  await expect(cases).toHaveText([/1 open change.*KVM/, /native/]);
  await inspect(page, "histories");
  await cases.first().getByRole("link").click();

  const change = page.getByRole("article", { name: /^25 Mar 2024: −(9|10)\.\d%, worse$/ });
  await expect(change.getByRole("row", { name: "kernel 6.1.0 6.8.0" })).toBeVisible();
  const address = new URL(page.url());
  const history = await fromApi(page, address.pathname.replace("/history/", "/histories/") + address.search);
  await expect(page.getByText(history.sentence, { exact: true })).toBeVisible();
  const chart = await plotted(page);
  expect(chart.values.y).toEqual(history.points.map((point: { value: number }) => point.value));
  expect(chart["ratio to native"].y[STEP - 1]).toBeCloseTo(0.96, 1);
  expect(chart["ratio to native"].y[STEP]).toBeCloseTo(0.864, 1);
  expect([chart.changes.x, chart.environment.x]).toEqual([[chart.values.x[STEP]], [chart.values.x[STEP]]]);

  await page.getByRole("button", { name: "Add a note" }).click();
  await page.getByRole("textbox", { name: "Note" }).fill(NOTE);
  await page.getByLabel("When").fill("2024-03-05T12:00");
  await page.getByRole("button", { name: "Save note" }).click();
  await expect(page.locator(".js-plotly-plot .textpoint").getByText(NOTE)).toBeVisible();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await inspect(page, "history");
  expect((await exported(page, "CSV")).toString().trim().split("\n")).toHaveLength(37);
  expect((await exported(page, "SVG")).toString()).toContain("&lt;b&gt;firmware&lt;/b&gt;");

  const accept = { name: "Accept as the new baseline" };
  await change.getByRole("button", accept).click();
  await page.getByLabel("Reason").fill("The price of the new kernel");
  await page.getByRole("dialog").getByRole("button", accept).click();
  await expect(change).toContainText("Accepted as the baseline");

  await uploadNights(page, "Nightly in April", 36, 40);
  await page.reload();
  await expect(change).toContainText(/Accepted as the baseline.*The price of the new kernel/);
  await expect(page.getByRole("article")).toHaveCount(1);
  expect((await plotted(page)).values.y).toHaveLength(40);
  await change.getByRole("button", { name: "Undo" }).click();
  await expect(change.getByRole("button", { name: "Dismiss" })).toBeVisible();

  const dot = page.locator(".subplot.xy .scatterlayer .point").nth(STEP);
  await dot.scrollIntoViewIfNeeded();
  const box = (await dot.boundingBox())!;
  await page.mouse.click(box.x + box.width / 2, box.y + box.height / 2, { delay: 100 });
  await page.getByRole("dialog").getByRole("link", { name: /^Run / }).first().click();
  await expect(page).toHaveURL(`/runs/${history.points[STEP].side.trials[0].run_number}`);
  await page.getByRole("link", { name: "History of this case" }).click();
  await expect(cases).toHaveCount(2);
});
