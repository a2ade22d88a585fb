import { expect, inspect, test } from "./support/test";

const HOSTILE = "=1+1 <b>x</b> </script> $(id)";

test("someone joins by a link as a viewer, resets their password, and is deactivated", async ({ page, browser }) => {
  await page.goto("/settings/people");
  await page.getByRole("button", { name: "Invite someone" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("For", { exact: true }).fill(HOSTILE);
  await dialog.getByLabel("Role").selectOption("viewer");
  async function createLink() {
    await dialog.getByRole("button", { name: "Create link" }).click();
    const link = await dialog.locator("pre").innerText();
    await page.keyboard.press("Escape");
    return link;
  }
  const invitation = await createLink();
  await expect(page.getByRole("cell", { name: HOSTILE })).toBeVisible();
  await inspect(page, "people");

  const theirs = await browser.newContext({ storageState: { cookies: [], origins: [] } });
  const guest = await theirs.newPage();
  await guest.goto(invitation);
  await guest.getByLabel("User name").fill("reader");
  await guest.getByLabel("Password", { exact: true }).fill("a first password");
  await inspect(guest, "join");
  await guest.getByRole("button", { name: "Create account" }).click();
  await guest.getByRole("link", { name: "Studies", exact: true }).click();
  await expect(guest.getByRole("heading", { name: "Studies", exact: true })).toBeVisible();
  await expect(guest.getByRole("button", { name: "New study" })).toHaveCount(0);
  await expect(guest.getByRole("link", { name: /^(Launch|Upload)/ })).toHaveCount(0);
  await guest.getByRole("link", { name: "Settings" }).click();
  await expect(guest.getByRole("tab")).toHaveText(["Account", "API tokens"]);
  await inspect(guest, "account");

  await page.reload();
  const row = page.getByRole("row", { name: /reader/ });
  await row.getByRole("button", { name: "Reset password" }).click();
  await guest.goto(await createLink());
  await guest.getByLabel("Password", { exact: true }).fill("a second password");
  await guest.getByRole("button", { name: "Set password" }).click();
  await expect(guest.getByText("Signed in as reader")).toBeVisible();

  await row.getByRole("button", { name: "Deactivate" }).click();
  await dialog.getByRole("button", { name: "Deactivate" }).click();
  await expect(row).toContainText("Deactivated");
  await guest.reload();
  await expect(guest.getByRole("heading", { name: "Sign in" })).toBeVisible();
  await theirs.close();
});
