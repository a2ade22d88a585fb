import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const chromium =
  process.env.PMEMDASH_CHROMIUM || execFileSync("scripts/find-chromium.sh", { cwd: "..", encoding: "utf8" }).trim();

export default defineConfig({
  testDir: "e2e",
  globalSetup: "./e2e/support/instance.ts",
  workers: 1, // they share one instance, whose target takes one run at a time
  timeout: 240_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: {
    actionTimeout: 30_000,
    viewport: { width: 1360, height: 860 },
    launchOptions: { executablePath: chromium, args: ["--disable-gpu"] },
    contextOptions: { reducedMotion: "reduce" },
    screenshot: "only-on-failure",
  },
  projects: [
    { name: "setup", testMatch: "setup.spec.ts" },
    { name: "pages", testIgnore: ["setup.spec.ts", "**/e2e/{lab,readme}/*"], dependencies: ["setup"] },
  ],
});
