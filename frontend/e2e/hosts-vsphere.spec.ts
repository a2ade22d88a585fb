import { X509Certificate } from "node:crypto";
import { join } from "node:path";
import { serve } from "./support/serve";
import { test as base, expect, inspect } from "./support/test";

type Login = Record<"address" | "username" | "password" | "certificate", string> & { port: number };

const test = base.extend<{ vcenter: Awaited<ReturnType<typeof serve<Login>>> }>({
  async vcenter({ scratch }, use) {
    const server = await serve<Login>("serve_vsphere.py", join(scratch, "vcenter"));
    await use(server);
    await server.stop();
  },
});

test("a vCenter is trusted, a host is picked, and refusals say why", async ({ page, vcenter }) => {
  const { login } = vcenter;
  const dialog = page.getByRole("dialog");
  const press = (name: string, within = page.locator("body")) => within.getByRole("button", { name }).click();
  await page.goto("/hosts");
  await press("Register a host");
  await dialog.getByText("ESXi", { exact: true }).click();
  await expect(dialog.getByLabel("Trust")).toBeVisible();
  await dialog.getByRole("textbox", { name: "Name" }).fill("vcenter");
  await dialog.getByLabel("Address").fill(login.address);
  await dialog.getByLabel("Port").fill(String(login.port));
  await dialog.getByLabel("User").fill(login.username);
  await dialog.getByLabel(/^Password/).fill(login.password);
  await inspect(page, "vsphere-register");
  await press("Register and fetch its certificate");

  await expect(page.getByRole("note")).toContainText(new X509Certificate(login.certificate).fingerprint256);
  await inspect(page, "vsphere-certificate");
  await press("trust this certificate");
  await press("Register", page.getByRole("row", { name: /^esx-1/ }));
  await dialog.getByLabel("Its guests share a login").check();
  await dialog.getByLabel("User").fill("root");
  await dialog.getByLabel("Logs in with").selectOption("password");
  await dialog.getByLabel(/^Password/).fill("for guests");
  await dialog.getByLabel("BIOS profile").fill("Performance");
  await press("Register", dialog);

  await expect(page.getByRole("region", { name: "Hardware" })).toContainText("App Direct, 256 GiB");
  await expect(page.getByRole("row", { name: /^db-1/ })).toContainText("On");
  await expect(page.getByRole("region", { name: "What it cannot do" })).toContainText("SSH");
  await expect(page.getByRole("region", { name: "Details" })).toContainText("Performance");
  await inspect(page, "esxi-host");

  await press("New VM");
  await dialog.getByLabel("VM name").fill("bench-1");
  await press("vPMEM-aware", dialog);
  await dialog.getByLabel("Size").fill("300g");
  await press("Create and start");
  await expect(dialog.getByLabel("Size")).toHaveAccessibleDescription(/300.0 GiB is needed/);
  await inspect(page, "new-vm");
  await vcenter.tell(JSON.stringify({ fail_tasks: { CloneVM_Task: "The datastore is read-only." } }));
  await dialog.getByLabel("Size").fill("16g");
  await press("Create and start");
  await expect(page).toHaveURL("/targets/bench-1");
  await expect(page.getByRole("alert").filter({ hasText: "Creating the VM failed" })).toContainText("is read-only");
  await inspect(page, "guest-failed");
  await press("Destroy VM");
  await press("Destroy VM", dialog);
  await expect(page).toHaveURL("/hosts/esx-1");
  await expect(page.getByRole("region", { name: "Targets" })).toHaveCount(0);

  await press("Make a target", page.getByRole("row", { name: /^old/ }));
  await expect(page.getByRole("button", { name: "New storage" })).toBeDisabled();
  await page.getByLabel("Allow changes to this VM").click();
  await press("New storage");
  await dialog.getByLabel("Size").fill("1g");
  await press("Add storage", dialog);
  await expect(dialog.getByRole("alert")).toContainText("vPMEM needs vmx-14");
  await page.keyboard.press("Escape");
  await press("Remove target");
  await expect(dialog).toContainText("The VM is not destroyed");
  await press("Remove target", dialog);
  await expect(page.getByRole("row", { name: /^old/ }).getByRole("button", { name: "Make a target" })).toBeVisible();

  await press("Remove host");
  await press("Remove host", dialog);
  await page.getByRole("link", { name: "Pick hosts" }).click();
  await press("Remove server");
  await press("Remove server", dialog);
  await expect(page).toHaveURL("/hosts");
  await expect(page.getByRole("region", { name: "vSphere servers" })).toHaveCount(0);
});
