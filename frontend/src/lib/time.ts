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

export function formatAge(iso: string, now: number): string {
  const minutes = Math.floor((now - Date.parse(iso)) / 60_000);
  if (minutes < -5 || minutes >= 24 * 60) return DAY.format(new Date(iso));
  if (minutes < 1) return "just now";
  return minutes < 60 ? `${minutes} min ago` : `${Math.floor(minutes / 60)} h ago`;
}
