import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Locator } from "@playwright/test";
import type { Login } from "./support/sshd";
import { expect, fromApi, inspect, test } from "./support/test";

async function fillLogin(form: Locator, login: Login) {
  await form.getByLabel("Address").fill(login.address);
  await form.getByLabel("Port").fill(String(login.port));
  await form.getByLabel("User").fill(login.username);
  await form.getByRole("textbox", { name: "Private key" }).fill(login.private_key);
}

test("a host behind a jump host is registered, trusted in two rounds, given volumes and removed", async ({
  page,
  sshd,
  scratch,
}) => {
  const [server, jump] = [await sshd("host"), await sshd("jump")];
  const dialog = page.getByRole("dialog");
  await page.goto("/hosts");
  await page.getByRole("button", { name: "Register a host" }).click();
  await dialog.getByRole("textbox", { name: "Name" }).fill("db-03");
  await fillLogin(dialog, server.login);
  await page.getByLabel("Reach it through a jump host").check();
  await fillLogin(page.getByRole("group", { name: "Jump host" }), jump.login);
  await dialog.getByText("Advanced").click();
  await page.getByLabel("Work directory").fill(join(scratch, "work"));
  await inspect(page, "host-register");
  await page.getByRole("button", { name: "Register and fetch its key" }).click();

  await expect(page.getByRole("note").filter({ hasText: "(1 of 2)" })).toContainText(jump.login.fingerprint);
  await inspect(page, "host-key");
  await page.getByRole("button", { name: "trust this key" }).click();
  await expect(page.getByRole("note").filter({ hasText: "(2 of 2)" })).toContainText(server.login.fingerprint);
  await page.getByRole("button", { name: "trust this key" }).click();
  await expect(page.getByRole("group", { name: "tools" }).getByRole("row", { name: /^fio/ })).toContainText(/\d\.\d/);

  for (const name of ["first", "second"]) {
    mkdirSync(join(scratch, name));
    await page.getByRole("button", { name: "Add a volume" }).click();
    await dialog.getByLabel("Path").fill(join(scratch, name));
    await dialog.getByRole("textbox", { name: "Storage" }).fill("nvme");
    await dialog.getByLabel("Volume name").fill(name);
    await page.keyboard.press("Enter");
    await expect(dialog).toHaveCount(0);
  }
  await page.getByRole("button", { name: "Make default" }).click();
  await expect(page.getByRole("row", { name: /^second default/ })).toBeVisible();
  await expect(page.getByRole("row", { name: /^second/ })).toContainText("free");
  await inspect(page, "host");
  await page
    .getByRole("row", { name: /^first/ })
    .getByRole("button", { name: "Remove" })
    .click();
  await dialog.getByRole("button", { name: "Remove" }).click();
  await expect(page.getByRole("row", { name: /^first/ })).toHaveCount(0);

  await page.getByRole("button", { name: "Edit" }).click();
  await dialog.getByText("Advanced").click();
  await dialog.getByLabel("Machine").fill("rack-7");
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("region", { name: "Details" })).toContainText("rack-7");
  await expect(page.getByRole("region", { name: "Check" })).toContainText("Reached");

  const changed = await server.changeKey();
  await page.getByRole("button", { name: "Check now" }).click();
  const alarm = page.getByRole("alert").filter({ hasText: "The key of db-03 has changed" });
  await expect(alarm).toContainText(changed.fingerprint);
  await expect(alarm.getByRole("button", { name: "Trust the new key" })).toBeDisabled();
  await inspect(page, "host-key-changed");
  await page.getByRole("link", { name: "Hosts" }).click();
  await expect(page.getByRole("row", { name: /db-03/ })).toContainText("Host key changed");
  await inspect(page, "hosts");
  await page.getByRole("link", { name: "db-03" }).click();
  await alarm.getByRole("checkbox").check();
  await alarm.getByRole("button", { name: "Trust the new key" }).click();
  await expect(page.getByRole("region", { name: "Check" })).toContainText("Reached");

  await page.getByRole("button", { name: "Remove host" }).click();
  await dialog.getByRole("button", { name: "Remove host" }).click();
  await expect(page).toHaveURL("/hosts");
  expect((await fromApi(page, "/hosts")).items).toMatchObject([{ name: "local" }]);
});
