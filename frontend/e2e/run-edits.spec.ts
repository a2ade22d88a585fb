import { timedIostat } from "./support/files";
import { expect, fromApi, inspect, test } from "./support/test";

test("a run's window, roles and date are edited on its page", async ({ page }) => {
  const button = (name: string) => page.getByRole("button", { name }).first();
  await page.goto("/upload?study=Window");
  await page
    .getByLabel("Result files")
    .setInputFiles(timedIostat("warm-up.txt", [100, 100, 100, 100, 900, 900, 900, 900, 900, 900]));
  await button("Hints for warm-up.txt").click();
  await page.getByLabel("iostat’s first report").selectOption("interval");
  await inspect(page, "hints");
  await button("Save hints").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await button("Import 1 run").click();
  await page.getByRole("link", { name: /warm-up.txt/ }).click();
  const mean = page.getByRole("region", { name: "Results" }).locator("span[title]").first();
  await expect(mean).toHaveText("580/s");

  await button("Set window").click();
  const area = page.locator(".nsewdrag").first();
  await area.scrollIntoViewIfNeeded();
  await expect(page.getByLabel("Start (s)")).toBeFocused();
  const box = (await area.boundingBox())!;
  await page.mouse.move(box.x + box.width * 0.5, box.y + 60);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width * 0.9, box.y + 60, { steps: 8 });
  await page.mouse.up();
  await expect(page.getByLabel("Start (s)")).toHaveValue(/^[45]\d$/);
  await inspect(page, "window");
  await button("Save window").click();
  await expect(mean).toHaveText("900/s");

  await button("Set window").click();
  await page.getByLabel("Start (s)").fill("30");
  await page.getByLabel("End (s)").fill("50");
  await page.keyboard.press("Enter");
  await expect(mean).toHaveText("500/s");
  await button("Set window").click();
  await expect(page.getByLabel("Start (s)")).toHaveValue("30");
  await button("Reset window").click();
  await expect(mean).toHaveText("580/s");

  await button("Edit roles").click();
  await page.getByRole("textbox", { name: "Log devices" }).click();
  await page.getByRole("option", { name: "sda" }).click();
  await page.keyboard.press("Tab");
  await button("Save roles").click();
  await expect(page.getByRole("region", { name: "Results" })).toContainText("role log");
  await button("Edit date").click();
  await page.getByLabel("Measured on").fill("2019-07-01");
  await button("Save date").click();
  await expect(page.getByRole("region", { name: "Record" })).toContainText("1 Jul 2019");

  const path = new URL(page.url()).pathname;
  const before = (await fromApi(page, path)).series[0].id;
  await page.getByRole("link", { name: "Study: Window" }).click();
  await page.getByRole("link", { name: "All 1 run" }).click();
  await button("Parse again").click();
  await button("Parse this study").click();
  await expect(page.getByText("Parsed 1 run again.")).toBeVisible();
  expect((await fromApi(page, path)).series[0].id).not.toBe(before);
});
