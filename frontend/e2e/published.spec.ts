import { file } from "./support/files";
import { exported, upload } from "./support/figures";
import { expect, inspect, plotted, test } from "./support/test";

const TABLE = `storage,bs,rw,Bandwidth (MB/s)
nvme,4k,randread,990
nvme,4k,randread,1000
nvme,4k,randread,1010
pmem-aware,4k,randread,3900
pmem-aware,4k,randread,4000
pmem-aware,4k,randread,4100
`;

test("a published figure shows what its study states, and a team's study beside it", async ({ page }) => {
  await page.goto("/studies");
  await upload(page, "Our Optane", [file("results.csv", TABLE)]);
  await page.reload();
  await page.getByRole("link", { name: /Optane DC persistent memory \(2019\)/ }).click();

  const figure = page.getByRole("region", { name: "fio: bandwidth" });
  const traces = async () => {
    const all = await figure
      .locator(".js-plotly-plot")
      .first()
      .evaluate((chart) => (chart as unknown as { data: { name: string; x: number[] }[] }).data);
    return Object.fromEntries(all.map((trace) => [trace.name, trace.x]));
  };
  expect((await plotted(page)).bars.x).toEqual([0.96]);
  await expect(figure.getByText("up to 3.3×").first()).toBeVisible();
  expect(await traces()).toMatchObject({ bars: [2.4, 3.3, 2.3], intervals: [], trials: [] });

  await page.getByLabel("Put your study beside it").selectOption("Our Optane");
  await expect(page).toHaveURL(/beside=Our\+Optane/);
  await page.reload();
  await expect.poll(traces).toMatchObject({ bars: [2.4, 4, 3.3, 2.3], intervals: [4] });
  await expect(figure.getByText(/no bandwidth result with .*rw=randrw/)).toBeVisible();
  await inspect(page, "published");

  await figure.getByRole("button", { name: "Export" }).click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("menuitem", { name: "CSV" }).click(),
  ]);
  expect(download.suggestedFilename()).toBe("published-fio-bandwidth.csv");
  expect((await exported(page, "SVG", figure)).toString()).toContain("Published: Qasim Ali");

  await figure.getByRole("link", { name: "4×" }).click();
  await expect(page).toHaveURL(/\/compare\?/);
  await expect(page.getByText("Published values only")).toHaveCount(0); // the old page stays, hidden, for a moment
  expect((await plotted(page)).bars.x).toEqual([4]);
});
