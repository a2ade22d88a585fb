import { readFileSync } from "node:fs";
import { exported, settled, upload } from "./support/figures";
import { file } from "./support/files";
import { expect, inspect, plotted, test } from "./support/test";

const INTERRUPTED = "../backend/tests/formats/fixtures/fio/3.33-interrupted.out";
const QUIET = [-200, -100, 0, 100, 200];

const trials = (mean: number, noise = QUIET) =>
  file("results.csv", ["Trial,IOPS", ...noise.map((offset, place) => `${place + 1},${mean + offset}`), ""].join("\n"));
const labels = (...pairs: string[]) => pairs.map((pair) => ["label", pair]);

test("a run's finding is explained, acknowledged and withdrawn", async ({ page }) => {
  const batch = await upload(page, "Cut short", [file("fio.json", readFileSync(INTERRUPTED, "utf8"))]);
  await page.goto(`/batches/${batch}`);
  const row = page.getByRole("group", { name: "runs" }).locator("tbody tr");
  await expect(row).toContainText(/\d warning/);
  await row.getByRole("link").click();
  const finding = page.getByRole("listitem").filter({ has: page.getByText("interrupted", { exact: true }) });
  await expect(finding).toContainText(/Why it matters: .+What to do: ./);
  await finding.getByRole("button", { name: "Acknowledge" }).click();
  await page.getByLabel("Reason").fill("Stopped on purpose");
  await page.keyboard.press("Enter");
  await expect(finding).toContainText("Acknowledged by admin, just now: Stopped on purpose");
  await finding.getByRole("button", { name: "Withdraw" }).click();
  await expect(finding.getByRole("button", { name: "Acknowledge interrupted" })).toBeVisible();
});

test("a figure says how its sides differ, also in its exports, and the gate judges a batch", async ({ page }) => {
  const shared = ["machine=r740", "governor=performance"];
  const [, batch] = await Promise.all([
    upload(page, "Kernels", [trials(100_000)], labels(...shared, "platform=native", "kernel=6.1", "memory=768G")),
    upload(page, "Tonight", [trials(90_000)], labels(...shared, "platform=native", "kernel=6.8", "memory=768G")),
  ]);
  const guest = labels(...shared, "platform=kvm", "kernel=5.15", "memory=64G");
  await upload(page, "Kernels", [trials(97_000, [...QUIET, 50, -20_000])], guest);
  await page.goto("/compare?study=Kernels&chart=ratio&metric=iops&by=platform&baseline=native");
  await settled(page);

  const environment = page.getByRole("region", { name: "Environment" });
  await expect(environment.getByRole("row").filter({ visible: true })).toHaveText([/Native.*KVM/i, /kernel6\.15\.15/]);
  await expect(environment).toContainText("Not shown: 2 equal.");
  await environment.getByText("1 expected difference").click();
  await expect(environment.getByRole("row", { name: /memory/ })).toBeVisible();
  const dots = (await plotted(page)).trials as unknown as { x: number[]; marker: { symbol: string[] } };
  expect(dots.x.filter((_, place) => dots.marker.symbol[place] === "x")).toEqual([0.77]);

  await page.getByRole("button", { name: "Acknowledge environment_differs" }).click();
  await page.getByLabel("Reason").fill("<i>Its own</i> kernel");
  await page.keyboard.press("Enter");
  await expect(page.getByText("by admin, just now: <i>Its own</i> kernel")).toBeVisible();
  await inspect(page, "findings-figure");
  const svg = String(await exported(page, "SVG")).replaceAll(/<\/text><text[^>]*>/g, "");
  expect(svg).toMatch(/Acknowledged warning \(environment_differs\): [^<]*5\.15[^<]*&lt;i&gt;Its own/);
  expect(svg).toContain("Warning (outlier): ");
  expect(String(await exported(page, "CSV"))).toContain("environment_differs");

  await page.goto(`/batches/${batch}?baseline-where=platform=native`);
  await page.getByLabel("Baseline study", { exact: true }).selectOption("Kernels");
  await page.getByRole("textbox", { name: "Metrics" }).click();
  await page.getByRole("option", { name: "IOPS" }).click();
  await page.getByLabel("Tolerance").fill("15");
  const verdict = page.getByRole("status", { name: "Verdict" });
  await expect(verdict).toContainText("pass, exit status 0");
  await page.getByLabel("Tolerance").fill("5");
  await expect(page).toHaveURL(/tolerance=5/);
  await page.reload();
  await expect(verdict).toContainText("regressed, exit status 4");
  await expect(page.getByRole("group", { name: "the command" })).toContainText(
    `pmemdash check --batch ${batch} \\ --against Kernels --tolerance 5 \\ --metric iops \\ --baseline-where platform=native`,
  );
  await inspect(page, "findings-gate");
  for (const [name, text] of Object.entries({ JUnit: /<failure/, Markdown: /regressed/i })) {
    const [saved] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name }).click()]);
    expect(readFileSync(await saved.path(), "utf8")).toMatch(text);
  }
  await page.getByText("The plan’s claims").click();
  await expect(page.getByRole("alert")).toContainText("No plan launched the batch");
});
