// node scripts/weigh.js STATE URL... prints the bytes of script that each page transfers, without Plotly.
import { execFileSync } from "node:child_process";
import process from "node:process";
import { chromium } from "@playwright/test";

const [storageState, ...urls] = process.argv.slice(2);
const executablePath = execFileSync("scripts/find-chromium.sh", { cwd: "..", encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
const weights = [];
for (const url of urls) {
  const page = await browser.newPage({ storageState });
  const sizes = [];
  page.on("requestfinished", (request) => {
    if (/\/(?!plotly-)[^/]+\.js$/.test(request.url())) sizes.push(request.sizes());
  });
  await page.goto(url, { waitUntil: "networkidle" });
  await page.getByRole("navigation").first().waitFor();
  weights.push((await Promise.all(sizes)).reduce((sum, { responseBodySize }) => sum + responseBodySize, 0));
  await page.close();
}
await browser.close();
process.stdout.write(JSON.stringify(weights));
