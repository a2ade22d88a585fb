import type { Page } from "@playwright/test";
import { iostat } from "./support/files";
import { expect, fromApi, inspect, plotted, test } from "./support/test";

const NOTES = `# Question

Is **vPMEM** faster? See [the guide](https://example.org/guide) and \`fio --version\`.

<img src=x onerror="document.title='taken'"> <script>document.title='taken'</script>

[a trap](javascript:document.title='taken') ![a beacon](https://example.org/beacon.png)

| Side | Trials |
| ---- | ------ |
| NVMe | 3      |
`;

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

async function change(page: Page, path: string, data: object) {
  const headers = { "X-CSRF-Token": (await fromApi(page, "/auth/sign-in")).csrf_token };
  expect((await page.request.patch(`/api/v1${path}`, { data, headers })).status()).toBe(200);
}

test("notes stay text, outlive a reload, and never overwrite another's unseen", async ({ page }) => {
  await page.goto("/studies");
  await button(page, "New study").click();
  await page.getByRole("textbox", { name: "Name" }).fill("Notebook");
  await page.keyboard.press("Enter");
  await expect(page.getByText("No runs yet")).toBeVisible();
  const path = new URL(page.url()).pathname;

  await button(page, "Write notes").click();
  await page.getByLabel("Notes in Markdown").fill(NOTES);
  await page.reload();
  await expect(page.getByLabel("Notes in Markdown")).toHaveValue(NOTES);
  await expect(page.getByRole("group", { name: "Preview" }).locator("strong")).toHaveText("vPMEM");

  await change(page, path, { notes: "Written meanwhile" });
  await button(page, "Save notes").click();
  await expect(page.getByRole("note")).toContainText("Written meanwhile");
  await inspect(page, "study-notes");
  await button(page, "Replace their notes").click();
  await expect(button(page, "Edit notes")).toBeVisible();

  await button(page, "Rename").click();
  await page.getByRole("textbox", { name: "Name" }).fill("<b>Notebook</b>");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("<b>Notebook</b>");
  const notes = page.getByRole("region", { name: "Notes" });
  await expect(notes).toContainText("<script>document.title='taken'</script>");
  await expect(notes.locator("img, script")).toHaveCount(0);
  await expect(notes.getByRole("link")).toHaveText(["the guide", "Image: a beacon"]);
  expect((await fromApi(page, path)).notes).toBe(NOTES);
});

test("suggested figures are kept, reordered, pinned, found on home, edited and removed", async ({ page }) => {
  await page.goto("/upload?study=Paper");
  for (const [storage, reads, wait] of [
    ["nvme", 1000, "0.50"],
    ["pmem", 3000, "0.10"],
  ] as const) {
    await page.getByLabel("Result files").setInputFiles([iostat(`${storage}.txt`, reads, reads / 2, wait)]);
    await page.getByRole("textbox", { name: "Storage", exact: true }).fill(storage);
    await page.keyboard.press("Tab");
    await page.getByRole("button", { name: "Import 1 run" }).click();
    await expect(page.getByText("All parsed")).toBeVisible();
    await button(page, "Import more").click();
  }
  await page.getByRole("link", { name: "Studies", exact: true }).click();
  await expect(page.getByRole("region", { name: "Published reference" })).toBeVisible();
  await inspect(page, "studies");
  await page.getByRole("link", { name: "Paper", exact: true }).click();
  await expect(page.getByRole("region", { name: "Test bed" })).toContainText("NVMe (1 run)");

  const figures = page.locator("figure:not(figure *)");
  await figures.first().scrollIntoViewIfNeeded();
  expect(Object.keys(await plotted(page))).not.toEqual([]);
  const numbers = page.getByRole("link", { name: /^Figure \d$/ });
  for (const kept of [1, 2]) {
    await page.getByRole("button", { name: /^Keep/ }).first().click();
    await expect(numbers).toHaveCount(kept);
  }
  const titles = async () => (await fromApi(page, "/studies/Paper/figures")).map((one: { title: string }) => one.title);
  const [first, second] = await titles();
  expect(first).not.toBe(second);

  await figures.first().getByRole("button", { name: "Move down" }).press("Enter");
  await expect(figures.first()).toHaveAttribute("aria-label", second);
  await expect(figures.nth(1).getByRole("button", { name: "Move down" })).toBeFocused();
  expect(await titles()).toEqual([second, first]);
  await figures.nth(1).getByRole("button", { name: "Pin to the home page" }).click();
  await figures.nth(1).getByRole("button", { name: "Caption" }).click();
  await page.getByRole("textbox", { name: "Caption" }).fill("One trial <i>a side</i>.");
  await button(page, "Save").click();
  await expect(figures.nth(1).locator("> figcaption")).toHaveText("One trial <i>a side</i>.");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await inspect(page, "study");

  await page.getByRole("link", { name: "Home", exact: true }).click();
  const pinned = page.getByRole("region", { name: "Pinned figures" });
  await expect(pinned.locator(".js-plotly-plot").first()).toBeVisible();
  await inspect(page, "home-pinned");
  await pinned.getByRole("link", { name: "Figure 2 of Paper" }).click();
  await expect(figures).toHaveAttribute("aria-label", first);

  await page.getByRole("link", { name: "Edit", exact: true }).click();
  await button(page, "Save changes").click();
  await page.getByRole("textbox", { name: "Title" }).fill("Three times the IOPS");
  await button(page, "Update figure 2").click();
  await expect(figures.nth(1)).toHaveAttribute("aria-label", "Three times the IOPS");
  await expect(figures.nth(1)).toBeInViewport();

  await numbers.first().click();
  await expect(page).toHaveURL(/\/figures\//);
  await expect(figures).toHaveCount(1);
  await button(page, "Remove").click();
  await page.getByRole("dialog").getByRole("button", { name: "Remove" }).click();
  await expect(numbers).toHaveText(["Figure 1"]);
  await expect(page.getByRole("region", { name: "More figures" })).toContainText(second);
});

test("a published study is read-only, and no picker offers it", async ({ page }) => {
  const { items } = await fromApi(page, "/studies?limit=500");
  const published = items.find((study: { citation: string | null }) => study.citation);
  await page.goto(`/studies/${published.id}`);
  await expect(page.getByText(published.citation).first()).toBeVisible();
  await expect(page.getByRole("button", { name: /Rename|(Edit|Write) notes/ })).toHaveCount(0);

  await page.goto("/history");
  const measured = items.filter((study: { citation: string | null }) => !study.citation);
  await expect(page.getByLabel("Study").locator("option")).toHaveCount(measured.length + 1);
});
