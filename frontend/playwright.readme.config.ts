import { defineConfig } from "@playwright/test";
import pages from "./playwright.config";

/** `make screenshots`. The set-up test runs the one-button study, so the pictures show real measurements. */
export default defineConfig({
  ...pages,
  projects: [
    { name: "setup", testMatch: "setup.spec.ts" },
    { name: "readme", testDir: "e2e/readme", dependencies: ["setup"], use: { viewport: { width: 1280, height: 800 } } },
  ],
});
