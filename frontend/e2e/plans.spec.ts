import { expect, fromApi, inspect, test } from "./support/test";

const plan = (rw: string) => `version: 1
title: A tiny plan
slots: {target: {}}
trials: 1
blocks: [{by: bios, step: "Set the BIOS to {value}."}]
experiments:
  - name: patterns
    workload: fio
    target: target
    params: {rw: ${rw}, bs: 4k, size: 4m, runtime: 1, ramp_time: 0}
    matrix: {storage: [ram, san], bios: [fast]}
figures:
  - {title: Tiny IOPS, chart: values, metric: iops, by: storage, published: [emulated-nvdimm/iops]}
claims:
  - {text: RAM does over ten IOPS, metric: iops, value_above: 10}
`;

test("a built-in plan is edited, previewed, started and followed to its figures", async ({ page }) => {
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  const editor = page.getByRole("textbox", { name: "The plan's YAML" });
  await page.goto("/plans");
  await page.getByRole("article").filter({ hasText: "fio-sweep" }).getByRole("link").click();
  await page.getByRole("combobox", { name: "target" }).selectOption("local");
  await page.getByLabel("Study").first().fill("planned");
  await button("Edit the YAML").click();
  async function write(text: string) {
    await editor.press("ControlOrMeta+a");
    await page.keyboard.insertText(text);
  }

  await write(plan("sideways"));
  await expect(button("Line 10")).toBeVisible();
  await expect(page.locator(".cm-line:has(.cm-lintRange-error)")).toContainText("rw: sideways");
  await expect(button("Start")).toBeDisabled();
  await page.reload();
  await expect(editor).toContainText("rw: sideways");

  await write(plan("randread"));
  const preview = page.getByRole("region", { name: "What will run" });
  await expect(preview).toContainText("1 run of 1 case");
  await expect(preview).toContainText("1 case left out");
  await expect(preview).toContainText("Set the BIOS to fast.");
  await inspect(page, "plan");
  await button("Start").click();

  await button("Continue").click();
  await expect(page.getByText("1 of 1 run succeeded")).toBeVisible();
  const [run] = (await fromApi(page, "/runs?study=planned")).items;
  await expect(page.getByRole("link", { name: /^Trial 1, succeeded/ })).toHaveAttribute("href", `/runs/${run.number}`);
  await inspect(page, "execution");

  await page.getByRole("link", { name: "See the figures" }).click();
  await expect(page.getByRole("region", { name: "Claims" })).toContainText("RAM does over ten IOPS");
  await page.getByRole("figure", { name: "Tiny IOPS" }).scrollIntoViewIfNeeded();
  await expect(page.getByRole("figure", { name: "Tiny IOPS" }).locator(".barlayer .point")).toHaveCount(1);
  await page.getByRole("region", { name: "Runs" }).scrollIntoViewIfNeeded();
  await expect(page.getByRole("columnheader", { name: "Yours" })).toBeVisible();
});
