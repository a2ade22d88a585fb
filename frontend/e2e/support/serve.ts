import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

/** Runs one of the serve_*.py scripts. It prints its login at the start, and again after each line that it is told. */
export async function serve<Login>(script: string, folder: string) {
  const child = spawn("../.venv/bin/python", [`e2e/support/${script}`, folder], {
    env: { ...process.env, PYTHONPATH: ".." },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const read = async (): Promise<Login> => JSON.parse((await lines.next()).value);
  return {
    login: await read(),
    tell(line: string) {
      child.stdin.write(`${line}\n`);
      return read();
    },
    async stop() {
      child.stdin.end();
      await exited;
    },
  };
}
