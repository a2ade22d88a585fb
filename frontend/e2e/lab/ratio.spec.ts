import { comparisonOf } from "../support/figures";
import { expect, fromApi, inspect, plotted, test } from "../support/test";

test("the page shows a real guest's ratio against native, marked as emulated", async ({ page }) => {
  await page.goto("/compare?study=s&chart=ratio&metric=iops&by=platform&baseline=native");
  const { cells, sentence } = await comparisonOf(page);
  await expect(page.getByText(sentence)).toBeVisible();
  expect(cells).toHaveLength(2);
  const drawn = Object.values(await plotted(page)).flatMap((trace) => trace.x);
  for (const { ratio } of cells) expect(drawn).toContain(ratio);
  await expect(page.getByText(/PMEM on lab-\w+ is emulated/)).toBeVisible();
  await inspect(page, "lab-ratio");

  const { items } = await fromApi(page, "/runs");
  await page.goto(`/runs/${items.find((run: { title: string }) => run.title.endsWith("lab-guest")).id}`);
  await expect(page.getByText(/QEMU \d+.* libvirt/).first()).toBeAttached();
  await inspect(page, "lab-run");

  await page.goto("/hosts/lab-kvm-1");
  await expect(page.getByText("lab-template").first()).toBeVisible();
  await inspect(page, "lab-host");
});
