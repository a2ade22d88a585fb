/** `45 s`, `2 min 5 s`, `1 h 30 min`. */
export function formatDuration(seconds: number): string {
  const whole = Math.max(Math.round(seconds), 0);
  if (whole < 60) return `${whole} s`;
  const [amount, large, small] = whole < 3600 ? [whole, "min", "s"] : [Math.round(whole / 60), "h", "min"];
  return `${Math.floor(amount / 60)} ${large}${amount % 60 ? ` ${amount % 60} ${small}` : ""}`;
}

const FULL = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "long" });
const DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium" });

/** In the reader's zone, which it names. */
export const formatMoment = (iso: string) => FULL.format(new Date(iso));

/** With its weekday, on the clock of `timeZone`. */
export function formatInZone(iso: string, timeZone: string): string {
  const parts = {
    weekday: "short",
    day: "numeric",
    month: "short",
    year: "numeric",
    hour: "2-digit",
    minute: "2-digit",
  } as const;
  return new Date(iso).toLocaleString("en-GB", { ...parts, timeZone, timeZoneName: "short" });
}

export function formatAge(iso: string, now: number): string {
  const minutes = Math.floor((now - Date.parse(iso)) / 60_000);
  if (minutes < -5 || minutes >= 24 * 60) return DAY.format(new Date(iso));
  if (minutes < 1) return "just now";
  return minutes < 60 ? `${minutes} min ago` : `${Math.floor(minutes / 60)} h ago`;
}

const UTC_DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });

/** In UTC, where dates from paths, forms and files with no zone are kept, so that every reader sees the same day. */
export const formatDay = (iso: string) => UTC_DAY.format(new Date(`${dayOf(iso)}T00:00:00Z`));

/** The value of a date input. A time with no zone keeps its own day. */
export function dayOf(iso: string | null | undefined): string {
  if (!iso) return "";
  return (/[+-]\d\d:\d\d$/.test(iso) ? new Date(iso).toISOString() : iso).split("T")[0] ?? "";
}

export const startOfDay = (day: string) => (day ? `${day}T00:00:00Z` : null);

/** `90`, `90s`, `5m`, `1.5 h`. NaN for anything else. */
export function parseSeconds(text: string): number {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?)\s*(s|m|min|h)?$/.exec(text.trim()) ?? [];
  return Number(amount) * (unit === "h" ? 3600 : unit.startsWith("m") ? 60 : 1);
}
