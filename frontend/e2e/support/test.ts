import { existsSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";
import { startSshd } from "./sshd";

export { expect };

export const ADMIN = { username: "admin", password: "a password for tests" };
export const setupLink = () => process.env.E2E_SETUP_LINK!;
export const signedInState = () => join(process.env.E2E_FOLDER!, "state.json");

interface Fixtures {
  scratch: string;
  sshd: (name: string) => ReturnType<typeof startSshd>;
}

export const test = base.extend<Fixtures>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  baseURL: ({}, use) => use(new URL(setupLink()).origin),
  storageState: ({ baseURL }, use) => use(baseURL && existsSync(signedInState()) ? signedInState() : undefined),
  // eslint-disable-next-line no-empty-pattern
  scratch: ({}, use) => use(mkdtempSync(join(process.env.E2E_FOLDER!, "scratch-"))),
  async sshd({ scratch }, use) {
    const servers: Awaited<ReturnType<typeof startSshd>>[] = [];
    await use(async (name) => {
      servers.push(await startSshd(join(scratch, name)));
      return servers.at(-1)!;
    });
    await Promise.all(servers.map((server) => server.stop()));
  },
  /** Fails a test whose page throws, breaks the security policy or asks another site for anything. */
  async page({ page, baseURL }, use) {
    // With no GPU, a spinner or a caret costs a good part of a core for as long as it shows.
    await page.addInitScript(() => {
      const still = new CSSStyleSheet();
      still.replaceSync("*, ::before, ::after { animation: none !important; caret-animation: manual }");
      document.adoptedStyleSheets = [still];
    });
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
    page.on(
      "request",
      (request) => /^http/.test(request.url()) && !request.url().startsWith(baseURL!) && faults.push(request.url()),
    );
    await use(page);
    expect(faults).toEqual([]);
  },
});

export async function fromApi(page: Page, path: string) {
  const response = await page.request.get(`/api/v1${path}`);
  expect(response.status()).toBe(200);
  return response.json();
}

interface Trace {
  name: string;
  x: number[];
  y: number[];
  error_x: { array: number[]; arrayminus: number[] };
}

/** What Plotly holds for the first chart, by the name of each trace. */
export async function plotted(page: Page): Promise<Record<string, Trace>> {
  const chart = page.locator(".js-plotly-plot").first();
  await expect(chart.locator(".trace").first()).toBeAttached();
  const traces = await chart.evaluate((element) => (element as unknown as { data: Trace[] }).data);
  return Object.fromEntries(traces.map((trace) => [trace.name, trace]));
}

// They look like the first, and their contrast takes seconds to check.
const LATER_ROWS = "tbody > tr:nth-child(n + 9)";

// What another theme or width can break. All other rules are checked once.
const RULES_OF_LOOKS = [
  "color-contrast",
  "link-in-text-block",
  "scrollable-region-focusable",
  "button-name",
  "link-name",
];

/**
 * Checks the page as it stands: axe in both themes, and no sideways scrolling on a phone.
 * With PMEMDASH_SCREENSHOTS set to a folder, it also saves each of the four looks there.
 */
export async function inspect(page: Page, name: string) {
  const wide = page.viewportSize()!;
  await expect(page.getByRole("status", { name: "Loading" })).toHaveCount(0);
  await page.mouse.move(0, 0);
  const folder = process.env.PMEMDASH_SCREENSHOTS;
  const looks = [
    ["dark", 390],
    ["light", wide.width],
  ] as const;
  for (const [colorScheme, width] of folder ? ([["light", 390], ["dark", wide.width], ...looks] as const) : looks) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: wide.height });
    await expect(page.locator("html")).toHaveAttribute("data-mantine-color-scheme", colorScheme);
    await expect
      .configure({ soft: true, timeout: 15_000 })
      .poll(() => page.evaluate(() => document.documentElement.scrollWidth), `${name} fits`)
      .toBeLessThanOrEqual(width);
    if (looks.some((look) => look[0] === colorScheme && look[1] === width)) {
      const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
      axe.exclude(LATER_ROWS);
      const { violations } = await (colorScheme === "dark" ? axe.withRules(RULES_OF_LOOKS) : axe).analyze();
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      expect.soft(serious.map(({ id, nodes }) => `${name}, ${colorScheme}: ${id} ${nodes[0].html}`)).toEqual([]);
    }
    if (folder) {
      await page.waitForTimeout(300); // charts follow a new size a moment later
      await page.evaluate(() => scrollTo(0, 0));
      await page.screenshot({ path: join(folder, `${name}-${colorScheme}-${width}.png`), fullPage: true });
    }
  }
}
