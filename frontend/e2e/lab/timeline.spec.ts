import { expect, fromApi, inspect, plotted, test } from "../support/test";

test("the pages show a real migration's phases and throughput", async ({ page }) => {
  const { items } = await fromApi(page, "/runs?study=moves&status=succeeded");
  const chart = page.getByRole("figure", { name: /^Timeline/ });
  for (const [name, path] of [
    ["lab-timeline", "/compare?study=moves&chart=timeline"],
    ["lab-timeline-run", `/runs/${items[0].id}`],
  ]) {
    await page.goto(path);
    await expect(chart.getByText(/^Pre-copy/)).toBeVisible();
    await expect(chart.getByText("Switch-over", { exact: true })).toBeVisible();
    await expect(chart.getByText(/^(Throughput|IOPS)/).first()).toBeVisible();
    await expect(chart.getByText(/remaining/i).first()).toBeVisible();
    const [{ x, y }] = Object.values(await plotted(page));
    const working = x.filter((_, at) => y[at] > 0);
    expect(working[0]).toBeLessThan(0);
    expect(working.at(-1)).toBeGreaterThan(0);
    const table = page.getByRole("group", { name: "figures of the migration" });
    await expect(table.getByRole("row", { name: /^Migration downtime/ })).toContainText(/\d m?s.*libvirt/);
    await expect(page.getByText(/PMEM on lab-guest is emulated/).first()).toBeVisible();
    await inspect(page, name);
  }

  await page.getByRole("link", { name: "Run again" }).click();
  await expect(page.getByLabel("Migrate during the run")).toBeChecked();
  await expect(page.getByText(/--migrate-to lab-kvm-/)).toBeVisible();
  await inspect(page, "lab-timeline-launch");
});
