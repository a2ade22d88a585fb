import { comparisonOf } from "./support/figures";
import { ADMIN, expect, inspect, plotted, setupLink, signedInState, test } from "./support/test";

test("the one-time link and one button lead to a chart of the API's numbers", async ({ page }) => {
  test.setTimeout(480_000);
  await page.goto("/runs");
  await expect(page.getByText("This instance has no admin yet")).toBeVisible();

  await page.goto(setupLink());
  await page.getByLabel("User name").fill(ADMIN.username);
  await inspect(page, "setup");
  await page.getByLabel("Password", { exact: true }).fill(ADMIN.password);
  await page.keyboard.press("Enter");

  const button = page.getByRole("main").getByRole("button");
  await expect(button).toHaveText(["Compare disk with RAM"]);
  await page.context().storageState({ path: signedInState() });
  await inspect(page, "welcome");
  await button.click();
  await expect(page.getByText(/of 12 runs finished/)).toBeVisible();
  await page.reload();
  await expect(page.getByRole("progressbar", { name: "Batch progress" })).toBeAttached();
  await inspect(page, "batch");

  await page.waitForURL("/compare?study=Disk+against+RAM&chart=ratio&metric=iops&by=storage&baseline=disk", {
    timeout: 360_000,
  });
  const { cells, sentence } = await comparisonOf(page);
  await expect(page.getByText(sentence)).toBeVisible();
  const chart = await plotted(page);
  expect(cells).toHaveLength(2);
  expect(chart.bars.x).toEqual([cells[0].ratio, cells[1].ratio]);
  expect(chart.trials.x).toHaveLength(6);
  expect(chart["baseline trials"].x).toHaveLength(6);
  await expect(page.locator('[data-title*="loud" i], [data-title*="share" i]')).toHaveCount(0);
  await inspect(page, "compare");

  const bar = (await page.locator(".barlayer .point, .scatterlayer .trace:last-child .point").first().boundingBox())!;
  await page.mouse.click(bar.x + bar.width / 2, bar.y + bar.height / 2, { delay: 100 });
  const runs = page.getByRole("dialog").getByRole("link", { name: /^Run / });
  await expect(runs).toHaveCount(6);
  await inspect(page, "compare-runs");
  await runs.first().click();
  await expect(page).toHaveURL(`/runs/${cells[0].side.trials[0].run_number}`);
  await expect(page.getByRole("link", { name: "Download fio.json" })).toBeVisible();

  await page.getByRole("link", { name: "Home" }).click();
  await expect(page.getByRole("region", { name: "Studies" })).toContainText("12 runs");
  await inspect(page, "home");
});
