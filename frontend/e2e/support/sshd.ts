import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

export interface Login {
  address: string;
  port: number;
  username: string;
  private_key: string;
  fingerprint: string;
}

export async function startSshd(folder: string) {
  const child = spawn("../.venv/bin/python", ["e2e/support/serve_sshd.py", folder], {
    env: { ...process.env, PYTHONPATH: ".." },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const read = async (): Promise<Login> => JSON.parse((await lines.next()).value);
  return {
    login: await read(),
    changeKey() {
      child.stdin.write("\n");
      return read();
    },
    async stop() {
      child.stdin.end();
      await exited;
    },
  };
}
