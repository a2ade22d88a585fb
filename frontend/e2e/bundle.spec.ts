import { expect, inspect, test } from "./support/test";

const BUNDLE = "../backend/tests/bundles/version-1.zip";
const NAME = "=1+1 <b>x</b> </script> $(id)";

test("a bundle becomes a study with its figures", async ({ page }) => {
  await page.goto("/studies");
  await page.getByRole("button", { name: "Import", exact: true }).click();
  const dialog = page.getByRole("dialog");
  await dialog.locator("input[type=file]").setInputFiles(BUNDLE);
  await dialog.getByRole("textbox", { name: "Name" }).fill(NAME);
  await inspect(page, "bundle-import");
  await dialog.getByRole("button", { name: "Import the study" }).click();
  await expect(dialog).toContainText(`Imported ${NAME}`);
  await inspect(page, "bundle-imported");

  await dialog.getByRole("link", { name: "Open the study" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(NAME);
  const figure = page.getByRole("figure", { name: NAME });
  await figure.scrollIntoViewIfNeeded();
  await expect(figure).toContainText("reaches 90.5% of native");
});
