import { join } from "node:path";
import { expect, test } from "./support/test";

test("the API is browsed and tried with nothing from another site", async ({ page }) => {
  await page.goto("/docs");
  await page.getByRole("heading", { name: /^studies/ }).click();
  const route = page.locator("#operations-studies-create_study");
  await route.getByRole("button").first().click();
  await route.getByRole("button", { name: "Try it out" }).click();
  await expect(route.locator("textarea")).toHaveValue(/fio on every build/);
  await route.locator("textarea").fill('{"name": "made in the API browser"}');
  await route.getByRole("button", { name: "Execute" }).click();
  await expect(route.locator(".live-responses-table .response .response-col_status")).toHaveText("201");

  const folder = process.env.PMEMDASH_SCREENSHOTS;
  for (const colorScheme of folder ? (["light", "dark"] as const) : []) {
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: join(folder!, `api-docs-${colorScheme}.png`), fullPage: true });
  }
});
