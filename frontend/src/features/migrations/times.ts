/** A migration's times as people read and type them. A clock with no zone is kept as if it were UTC. */
import type { Schemas } from "@/api/types";

type Clock = Schemas["MigrationReport"]["clock"];

// The API takes a smaller number as seconds from the throughput's start.
const LEAST_UNIX_TIME = 1e8;

/** `2026-03-02 10:15:00.25`, or plain seconds. */
export function typedTime(seconds: number | null | undefined): string {
  if (seconds == null) return "";
  if (seconds < LEAST_UNIX_TIME) return String(Number(seconds.toFixed(3)));
  const iso = new Date(Math.round(seconds * 1000)).toISOString();
  return iso.replace("T", " ").replace(/\.?0*Z$/, "");
}

export function timeText(seconds: number | null, clock: Clock): string {
  if (seconds === null) return "";
  return typedTime(seconds) + (seconds < LEAST_UNIX_TIME ? " s" : clock === "utc" ? " UTC" : "");
}

/** Null for an empty field, and NaN for what is neither seconds nor a date with a time. */
export function parseTime(text: string): number | null {
  if (!text.trim()) return null;
  const [, day, time, zone = "Z"] =
    /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:\d\d)?(?:UTC)?$/.exec(text.trim()) ?? [];
  return day ? Date.parse(`${day}T${time}${zone}`) / 1000 : Number(text.replace(/s\s*$/, "") || NaN);
}
