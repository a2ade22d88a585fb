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
  await picture(page, "published");
});
