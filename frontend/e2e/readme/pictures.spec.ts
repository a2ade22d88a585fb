import type { Page } from "@playwright/test";
import { expect, fromApi, plotted, test } from "../support/test";

async function picture(page: Page, name: string) {
  expect(await plotted(page)).not.toEqual({});
  await page.waitForLoadState("networkidle");
  await page.screenshot({ path: `../docs/images/${name}.png` });
}

test("the one-button study and one of its runs", async ({ page }) => {
  await page.goto("/compare?study=Disk+against+RAM&chart=ratio&metric=iops&by=storage&baseline=disk");
  await picture(page, "comparison");

  const [run] = (await fromApi(page, "/runs?label=storage=disk")).items;
  await page.goto(`/runs/${run.number}`);
  await picture(page, "run");
});

test("a published study", async ({ page }) => {
  await page.goto("/studies");
  await page.getByRole("link", { name: /\(2018\)/ }).click();
  expect(await plotted(page)).not.toEqual({});
  const figure = page.getByRole("heading", { name: "Oracle: IOPS breakdown" });
  await expect(async () => {
    // The charts above it grow as they are drawn.
    await figure.evaluate((heading) => scrollBy(0, heading.getBoundingClientRect().top - 40));
    await page.waitForTimeout(1000);
    expect(Math.round((await figure.boundingBox())!.y)).toBe(40);
  }).toPass();
  await picture(page, "published");
});
