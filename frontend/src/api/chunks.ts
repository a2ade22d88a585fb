/** Loads the parts of the app that come later, also while the server is away. */

const RETRY_MS = 2000;
const TRUSTED_MS = 2000;

let heardAt = Infinity; // a report and the tests hold all their code, and never ask

/** Called once by a page that has just come from the server. */
export function expectChunksFromServer() {
  heardAt = performance.now();
}

async function serverAnswers() {
  for (;;) {
    const response = await fetch("/healthz", { cache: "no-store" }).catch(() => null);
    if (response && response.status < 500) break;
    await new Promise((resume) => setTimeout(resume, RETRY_MS));
  }
  heardAt = performance.now();
}

/**
 * Waits for the server before it imports. A browser may remember a failed import until the page is loaded again,
 * and the router's cure, a reload, would end on the browser's own error page.
 */
export function chunk<Module>(load: () => Promise<Module>): () => Promise<Module> {
  let loading: Promise<Module> | undefined;
  async function patiently() {
    if (heardAt === Infinity) return load();
    if (performance.now() - heardAt > TRUSTED_MS) await serverAnswers();
    return load().catch(() => serverAnswers().then(load));
  }
  return () =>
    (loading ??= patiently().catch((error: unknown) => {
      loading = undefined;
      throw error;
    }));
}
