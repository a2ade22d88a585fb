import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Starts `pmemdash up` on a folder and a port of its own. The function that it returns stops it. */
export default async function startInstance() {
  const folder = mkdtempSync(join(tmpdir(), "pmemdash-e2e-"));
  chmodSync(folder, 0o755); // under root, PostgreSQL runs as another user
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(PMEMDASH_|FORCE_COLOR)/.test(name)),
  );
  env.PMEMDASH_INGEST_NICE = "0"; // other tests may keep the CPUs full
  const up = spawn("../.venv/bin/pmemdash", ["up", "--data-dir", join(folder, "data"), "--port", "0"], { env });
  const exited = once(up, "exit");
  async function stop() {
    up.kill("SIGTERM");
    await exited;
    rmSync(folder, { recursive: true, force: true });
  }

  let output = "";
  const link = new Promise<string>((resolve, reject) => {
    for (const stream of [up.stdout, up.stderr]) {
      stream.on("data", (text) => {
        output += text;
        const found = /(http:\S+\/setup#token=\S+)\s/.exec(output);
        if (found) resolve(found[1]);
      });
    }
    const fail = () => reject(new Error(`pmemdash up did not start:\n${output}`));
    exited.then(fail, fail);
    setTimeout(fail, 300_000).unref();
  });
  try {
    process.env.E2E_SETUP_LINK = await link;
  } catch (error) {
    await stop();
    throw error;
  }
  process.env.E2E_FOLDER = folder;
  return stop;
}
