import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const file = (name: string, text: string) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

/** A written table in the layout of sysstat 11, with a data disk and a log disk. */
export function iostat(name: string, reads: number, writes: number, wait: string) {
  const row = (device: string, r: number, w: number) =>
    `${device} 0.00 0.00 ${r}.00 ${w}.00 ${r * 8}.00 ${w * 8}.00 16.00 1.00 ${wait} ${r ? wait : "0.00"} ${wait} 0.01 50.00`;
  const heading = "Device: rrqm/s wrqm/s r/s w/s rkB/s wkB/s avgrq-sz avgqu-sz await r_await w_await svctm %util";
  return file(name, [heading, row("sda", reads, writes), row("sdb", 0, writes / 2), ""].join("\n"));
}

/** A written recording of one disk, with a report every ten seconds from noon. */
export function timedIostat(name: string, reads: number[]) {
  const reports = reads.map((rate, place) => {
    const time = new Date(Date.UTC(2024, 2, 20, 12, 0, 10 * (place + 1))).toISOString().replace(".000Z", "+0000");
    return `${time}\n${iostat("", rate, 0, "0.50")
      .buffer.toString()
      .replace(/sdb.*\n/, "")}`;
  });
  return file(name, reports.join("\n"));
}

export function writeFolder(folder: string, files: ReturnType<typeof file>[]) {
  for (const { name, buffer } of files) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), buffer);
  }
  return folder;
}
