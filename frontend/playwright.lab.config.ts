import { defineConfig } from "@playwright/test";
import pages from "./playwright.config";

/** The lab's Python tests start these, one at a time, on an instance that they have filled. */
export default defineConfig({ ...pages, testDir: "e2e/lab", globalSetup: undefined, projects: [{ name: "lab" }] });
