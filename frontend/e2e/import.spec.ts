import { execFileSync } from "node:child_process";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { file, iostat, writeFolder } from "./support/files";
import { expect, fromApi, inspect, test } from "./support/test";

const button = (page: Page, name: string) => page.getByRole("button", { name });
const runsOf = async (page: Page, study: string) => (await fromApi(page, `/runs?study=${study}&limit=500`)).items;

test("a folder is labelled by a pattern and in the grid, and is stored only once", async ({ page, scratch }) => {
  const folder = writeFolder(join(scratch, "lab"), [
    iostat("native/nvme/iostat.txt", 1000, 400, "0.50"),
    iostat("native/pmem/iostat.txt", 3000, 400, "0.10"),
    iostat("esxi/nvme/iostat.txt", 900, 400, "0.60"),
    iostat("esxi/nvme/copy.txt", 900, 400, "0.60"),
    iostat("loose.txt", 10, 10, "0.60"),
    file(".DS_Store", "hidden"),
  ]);
  await page.goto("/upload?study=Folder");
  await page.getByLabel("Result folder").setInputFiles(folder);
  await expect(page.getByText("Passed over 1 hidden file")).toBeVisible();
  await expect(page.getByRole("row", { name: /lab\/native\/pmem/ }).first()).toContainText(/iostat.*3,600\/s.*undated/);
  await button(page, "Use {platform}/{storage}/*").click();
  await page.getByLabel("Labels from paths").fill("lab/{platform}/{storage}/*");
  await expect(page.getByRole("region", { name: "2 files left out" })).toContainText(/does not match.*is the same as/);

  await page.getByLabel("storage of lab/native/pmem/").fill("cxl");
  await page.getByLabel("Date of lab/native/pmem/").fill("2021-05-04");
  await page.getByLabel("Name of a new label").fill("build");
  await button(page, "Add a column").click();
  await page.getByLabel("build of lab/native/pmem/").fill("42");
  await page.getByLabel("Labels from paths").fill("{machine}/{platform}/{storage}/*");
  await expect(page.getByLabel("machine of lab/native/pmem/")).toHaveValue("lab");
  await page.getByLabel("Import lab/esxi/nvme/").uncheck();
  await inspect(page, "import");
  await button(page, "Import 2 runs").click();
  await expect(page.getByText("All parsed")).toBeVisible();
  await expect(page.getByRole("row", { name: /native\/nvme/ })).toContainText("undated");
  const runs = await runsOf(page, "Folder");
  expect(runs).toHaveLength(2);
  expect(runs.find((run: { title: string }) => run.title.includes("pmem"))).toMatchObject({
    labels: { machine: "lab", platform: "native", storage: "cxl", build: "42" },
    measured_at: "2021-05-04T00:00:00Z",
  });

  await button(page, "Import more").click();
  await page.getByLabel("Result folder").setInputFiles(join(folder, "native"));
  await page.getByLabel("Labels from paths").fill("");
  await expect(page.getByText("Nothing new to import")).toBeVisible();
  await expect(page.getByText("The study already has this file")).toHaveCount(2);
  await expect(page.getByRole("button", { name: "Import", exact: true })).toBeDisabled();
});

test("a zip gives its members, and an archive that is refused sinks nothing", async ({ page, scratch }) => {
  writeFolder(scratch, [iostat("kvm/a.txt", 100, 2, "0.50"), iostat("native/b.txt", 200, 2, "0.50")]);
  const zip = (...names: string[]) => execFileSync("python3", ["-m", "zipfile", "-c", ...names], { cwd: scratch });
  zip("results.zip", "kvm", "native");
  for (let depth = 1; depth <= 4; depth++) zip(`deep${depth}.zip`, depth > 1 ? `deep${depth - 1}.zip` : "kvm");
  await page.goto("/upload?study=Zip");
  await page.getByLabel("Result files").setInputFiles([join(scratch, "deep4.zip"), join(scratch, "results.zip")]);
  await expect(page.getByRole("group", { name: "chosen files" })).toContainText("Unpack it first");
  await button(page, "Use {platform}/*").click();
  await expect(page.getByLabel(/^platform of/)).toHaveCount(2);
  await button(page, "Import 2 runs").click();
  await expect(page.getByText("All parsed")).toBeVisible();
  const runs: { labels: { platform: string }; headline: { value: number } }[] = await runsOf(page, "Zip");
  expect(Object.fromEntries(runs.map((run) => [run.labels.platform, run.headline.value]))).toEqual({
    kvm: 103,
    native: 203,
  });
});

test("a table's words are mapped to labels before and after it is stored", async ({ page }) => {
  await page.goto("/upload?study=Table");
  const table = "Storage,Pattern,IOPS\nNVMe,4k random read,1000\nNVMe,nightly job,500\n";
  await page.getByLabel("Result files").setInputFiles(file("results.csv", table));
  await button(page, "Map values of results.csv").click();
  await page.getByRole("button", { name: /^Use .*rw=randread/ }).click();
  await inspect(page, "value-map");
  await button(page, "Save the map").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await button(page, "Import 1 run").click();
  await expect(page.getByText("All parsed")).toBeVisible();
  await page.getByRole("link", { name: /results.csv/ }).click();

  await button(page, "Map values of results.csv").click();
  await page.getByRole("textbox", { name: "Labels for nightly job" }).fill("rw=write");
  await page.keyboard.press("Enter");
  await button(page, "Save the map").click();
  const labels = async () =>
    (await fromApi(page, new URL(page.url()).pathname)).trials.map((trial: { labels: object }) => trial.labels);
  await expect
    .poll(labels)
    .toEqual(
      expect.arrayContaining([
        expect.objectContaining({ rw: "randread", bs: "4k" }),
        expect.objectContaining({ rw: "write" }),
      ]),
    );
});

test("an import that breaks off resumes with what is missing, in the same batch", async ({ page }) => {
  await page.goto("/upload?study=Resumed");
  await page
    .getByLabel("Result files")
    .setInputFiles(Array.from({ length: 103 }, (_, n) => iostat(`${n}.txt`, n + 1, 2, "0.50")));
  await page.getByLabel("Make").selectOption("file");
  let parts = 0;
  await page.route("**/api/v1/uploads", (route) => (++parts === 2 ? route.abort() : route.continue()));
  await button(page, "Import 103 runs").click();
  await expect(page.getByText("The import stopped after 100 runs")).toBeVisible();
  const last = page.waitForResponse("**/api/v1/uploads");
  await button(page, "Resume").click();
  expect(await (await last).json()).toMatchObject({ runs: { length: 3 }, skipped: [] });
  await expect(page.getByText("Stored 103 runs")).toBeVisible();
  const runs: { batch: string }[] = await runsOf(page, "Resumed");
  expect(runs).toHaveLength(103);
  expect(new Set(runs.map((run) => run.batch)).size).toBe(1);
  await expect(page.getByText("All parsed")).toBeVisible({ timeout: 120_000 });
});
