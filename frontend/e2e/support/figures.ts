import { readFileSync } from "node:fs";
import type { Locator, Page } from "@playwright/test";
import type { file } from "./files";
import { expect, fromApi } from "./test";

/** Stores files through the API and waits until they are parsed. `fields` are those of an upload, such as `label`. */
export async function upload(page: Page, study: string, files: ReturnType<typeof file>[], fields: string[][] = []) {
  const form = new FormData();
  for (const [name, value] of [["study", study], ...fields]) form.append(name, value);
  for (const { name, buffer } of files) form.append("file", new File([new Uint8Array(buffer)], name));
  const headers = { "X-CSRF-Token": (await fromApi(page, "/auth/sign-in")).csrf_token };
  const response = await page.request.post("/api/v1/uploads", { multipart: form, headers });
  expect(response.ok(), await response.text()).toBe(true);
  const { batch } = await response.json();
  const statuses = async () =>
    (await fromApi(page, `/batches/${batch}`)).runs.map((run: { status: string }) => run.status);
  await expect.poll(async () => [...new Set(await statuses())]).toEqual(["succeeded"]);
  return batch as string;
}

/** Waits until the builder shows the answer to what its URL asks. */
export async function settled(page: Page) {
  await expect(page).toHaveURL(/chart=/);
  await expect(page.locator('[aria-busy="false"]')).toBeVisible();
}

export async function chooseChart(page: Page, name: string) {
  await page.getByRole("radiogroup", { name: "Chart" }).getByText(name, { exact: true }).click();
  await expect(page.getByRole("radio", { name, exact: true })).toBeChecked();
  await settled(page);
}

/** The API's comparison for the builder's URL. */
export function comparisonOf(page: Page) {
  const { searchParams } = new URL(page.url());
  for (const name of ["chart", "budget", "scale"]) searchParams.delete(name);
  return fromApi(page, `/comparisons?${searchParams}`);
}

export async function exported(page: Page, format: "PNG" | "SVG" | "CSV", within: Page | Locator = page) {
  await within.getByRole("button", { name: "Export" }).first().click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("menuitem", { name: format }).click(),
  ]);
  return readFileSync(await download.path());
}
