import { ADMIN, expect, inspect, setupLink, test } from "./support/test";

test("a lost sign-in leads to the form, and back to the same view", async ({ page }) => {
  await page.goto("/runs?label=storage=ram&label=rw=randread");
  await expect(page.getByRole("heading", { name: "Runs" })).toBeVisible();
  await page.context().clearCookies();
  await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
  await page.getByLabel("User name").fill(ADMIN.username);
  await page.getByLabel("Password").fill("not the password");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("password");
  await inspect(page, "sign-in");
  await page.getByLabel("Password").fill(ADMIN.password);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL("/runs?label=storage=ram&label=rw=randread");

  await page.getByRole("button", { name: "Sign out" }).click();
  await expect(page).toHaveURL("/sign-in");
  await page.goto(setupLink());
  await expect(page.getByRole("heading", { name: "Already set up" })).toBeVisible();
});

test("a token is shown once, and works until it is revoked", async ({ page, request }) => {
  await page.goto("/tokens");
  await page.getByLabel("Token name").fill("nightly");
  await page.getByRole("button", { name: "Create token" }).click();
  const token = await page.getByRole("group", { name: "the token" }).locator("pre").innerText();
  const status = async () =>
    (await request.get("/api/v1/runs", { headers: { Authorization: `Bearer ${token}` } })).status();
  expect(await status()).toBe(200);
  await inspect(page, "tokens");

  await page.reload();
  await page
    .getByRole("row", { name: /nightly/ })
    .getByRole("button", { name: "Revoke" })
    .click();
  await expect(page.getByText(token)).toHaveCount(0);
  await page.getByRole("dialog").getByRole("button", { name: "Revoke" }).click();
  await expect(page.getByRole("row", { name: /nightly/ })).toHaveCount(0);
  expect(await status()).toBe(401);
});
