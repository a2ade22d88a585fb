import { serve } from "./serve";

export interface Login {
  address: string;
  port: number;
  username: string;
  private_key: string;
  fingerprint: string;
}

export async function startSshd(folder: string) {
  const { login, tell, stop } = await serve<Login>("serve_sshd.py", folder);
  return { login, changeKey: () => tell(""), stop };
}
