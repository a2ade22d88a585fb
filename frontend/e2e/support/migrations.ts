/** Written recordings of a guest that migrates under fio. */
import { file } from "./files";

const NOON = Date.UTC(2024, 2, 20, 12) / 1000;
const GIB = 2 ** 30;
const SET_UP_S = 2;
export const RUN_S = 1800;
export const START_S = 600;
export const DOWNTIME_S = 0.3;

/** Within 2% of 1, and the same every time. */
const noise = (place: number) => 1 + 0.04 * ((Math.abs(Math.sin(place * 12.9898) * 43758.5) % 1) - 0.5);

/** Throughput as a share of that at rest: it dips while memory is copied, and climbs back in a minute. */
function share(since: number, duration: number) {
  if (since < SET_UP_S) return 1;
  return since < duration ? 0.75 : Math.min(0.6 + (0.4 * (since - duration)) / 60, 1);
}

/** Every 100 ms on the guest's clock, which stops at switch-over, so the log has no gap. */
export function fioLog(name: string, iops: number, duration: number) {
  const rows = Array.from({ length: RUN_S * 10 }, (_, place) => {
    const value = iops * share((place + 1) / 10 - START_S, duration) * noise(place + iops);
    return `${NOON * 1000 + (place + 1) * 100}, ${Math.round(value)}, 0, 0\n`;
  });
  return file(name, rows.join(""));
}

/** QEMU's replies to query-migrate, each second, through three passes. */
export function qmpPolls(name: string, duration: number, after = START_S) {
  const total = duration * GIB * 0.7;
  const passes = [0, 0.7, 0.92, 1].map((part) => part * duration);
  const replies = Array.from({ length: duration }, (_, place) => {
    const since = place + 1;
    const pass = passes.findIndex((end) => since <= end);
    const ram = {
      total,
      remaining: Math.round((passes[pass] - since) * GIB),
      transferred: since * GIB,
      mbps: 8590 * noise(place),
      "page-size": 4096,
      "dirty-sync-count": pass,
      "dirty-pages-rate": pass > 1 ? Math.round(80_000 * noise(-place)) : 0,
    };
    const state = since < duration ? { status: "active" } : { status: "completed", downtime: DOWNTIME_S * 1000 };
    const reply = { ...state, "setup-time": SET_UP_S * 1000, "total-time": since * 1000, ram };
    return `${JSON.stringify({ time: NOON + after + since, return: reply })}\n`;
  });
  return file(name, replies.join(""));
}

export function mpstat(name: string, busy: number, duration: number) {
  const heading = "CPU %usr %nice %sys %iowait %irq %soft %steal %guest %gnice %idle";
  const rows = Array.from({ length: RUN_S / 5 }, (_, place) => {
    const second = 5 * (place + 1);
    const used = busy * share(second - START_S, duration) * noise(place);
    const time = new Date((NOON + second) * 1000).toISOString().slice(11, 19);
    return `${time} all ${used.toFixed(2)} ${"0.00 ".repeat(8)}${(100 - used).toFixed(2)}\n`;
  });
  return file(name, `Linux 6.1.0 (guest) \t2024-03-20 \t_x86_64_\t(4 CPU)\n\n12:00:00 ${heading}\n${rows.join("")}`);
}
