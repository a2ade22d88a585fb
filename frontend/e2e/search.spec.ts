import { timedIostat } from "./support/files";
import { expect, fromApi, inspect, test } from "./support/test";

const HOSTILE = "=1+1 <b>x</b> </script> $(id)";

test("runs are found by facet and by search, changed together, and run again", async ({ page }) => {
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  const dialog = page.getByRole("dialog");
  const { csrf_token } = await fromApi(page, "/auth/sign-in");
  for (const [n, rack] of ["north", "north", "south"].entries()) {
    const multipart = { study: "Racks", label: `rack=${rack}`, file: timedIostat(`r${n}.txt`, [1, 2, 3 + n]) };
    await page.request.post("/api/v1/uploads", { multipart, headers: { "X-CSRF-Token": csrf_token } });
  }

  await page.goto("/runs?study=Racks&status=succeeded");
  await page.getByRole("checkbox", { name: "north 2" }).click();
  await expect(page).toHaveURL(/label=rack=north/);
  await expect(page.getByRole("checkbox", { name: /Tick run/ })).toHaveCount(2);
  await expect(page.getByRole("checkbox", { name: "south 1" })).toBeVisible();
  await button("Save filter").click();
  await dialog.getByLabel("Name").fill(HOSTILE);
  await button("Save").click();
  await button("Clear the filters").click();
  await page.getByLabel("Saved filters").selectOption({ label: HOSTILE });
  await expect(page.getByRole("checkbox", { name: /Tick run/ })).toHaveCount(2);

  await page
    .getByRole("checkbox", { name: /Tick run/ })
    .first()
    .click();
  await button("Select all 2 that match").click();
  await inspect(page, "facets");
  await button("Relabel").click();
  await page.getByLabel("name of label 1").fill("memo");
  await page.getByLabel("value of label 1").fill(HOSTILE);
  await button("Relabel 2 runs").click();
  await expect(page.getByText("Relabelled 2 runs.")).toBeVisible();

  await page.keyboard.press("/");
  await page.getByLabel("Search everything").fill("r");
  await expect(dialog.getByRole("button", { name: "Racks", exact: true })).toBeVisible();
  await inspect(page, "search");
  await page.getByLabel("Search everything").fill("memo $(id)");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("checkbox", { name: `${HOSTILE} 2` })).toBeChecked();

  await page.getByLabel("Tick all runs on this page").click();
  await button("Move").click();
  await dialog.getByRole("textbox", { name: "To the study" }).fill("Northern racks");
  await expect(dialog).toContainText("Northern racks is a new study.");
  await inspect(page, "move");
  await button("Move 2 runs").click();
  await expect(page.getByRole("checkbox", { name: "Northern racks 2" })).toBeVisible();

  await page.keyboard.press("Control+k");
  await page.getByLabel("Search everything").fill("randwrite on local");
  await page.keyboard.press("Enter");
  await page.getByRole("link", { name: "Run again" }).click();
  await expect(page.getByLabel("Pattern")).toHaveValue("randwrite");
  await expect(page.getByRole("group", { name: "the command" })).toContainText("--target local");
  await inspect(page, "run-again");
});
