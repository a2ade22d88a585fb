/** How the chart, the lists and the exports speak of points and changes. */
import type { Schemas } from "@/api/types";
import type { Look } from "@/components/ui/values";
import { count, formatQuantity } from "@/lib/numbers";
import { formatDay, formatInZone } from "@/lib/time";

type Change = Schemas["ChangePointOut"];

export const STATUSES: Record<Change["status"], { name: string; look: Look }> = {
  open: { name: "Open", look: "warning" },
  confirmed: { name: "Confirmed", look: "info" },
  dismissed: { name: "Dismissed", look: "stopped" },
  accepted: { name: "Accepted as the baseline", look: "good" },
};

export const momentText = (iso: string) => formatInZone(iso, "UTC");

// To one decimal, as in the API's sentences.
const percent = (ratio: number) => `${ratio < 1 ? "−" : "+"}${(Math.abs(ratio - 1) * 100).toFixed(1)}%`;

export const levelsText = ({ before, after, metric }: Change) =>
  `${formatQuantity(before, metric.unit)} to ${formatQuantity(after, metric.unit)}`;

/** `−8.1%, worse`. A change from zero has no ratio. */
export function sizeText(change: Change): string {
  const size = change.ratio === null ? levelsText(change) : percent(change.ratio);
  return change.effect === "neither" ? size : `${size}, ${change.effect}`;
}

export const intervalText = ({ low, high }: Change) =>
  low === null || high === null ? null : `${percent(low)} to ${percent(high)}`;

export const changeName = (change: Change) => `${formatDay(change.at)}: ${sizeText(change)}`;

/** What an exported image must say in place of the hover texts. */
export const footnotes = ({ native_sentence, changes, marks, notes, undated }: Schemas["HistoryOut"]) => [
  ...(native_sentence ? [native_sentence] : []),
  ...changes.map((change) => `${STATUSES[change.status].name}: ${change.sentence}`),
  ...marks.map((mark) => `${formatDay(mark.at)}: ${mark.sentence}`),
  ...notes.map((note) => `Note, ${formatDay(note.at)}: ${note.text}`),
  ...(undated.length ? [`Undated trials, which are not plotted: ${undated.length}.`] : []),
];

/** Such as `page_cache` or `not_steady, acknowledged`. */
export const warningName = ({ code, acknowledged }: Schemas["Finding"]) =>
  acknowledged ? `${code}, acknowledged` : code;

/** Each kind of warning once, with the number of points that have it. */
export function warningsOf({ points }: Schemas["HistoryOut"]): string[] {
  const codes = points.flatMap((point) => [...new Set(point.warnings.map(warningName))]);
  const affected = (code: string) => codes.filter((one) => one === code).length;
  return [...new Set(codes)].map((code) => `Warning ${code}: ${affected(code)} of ${count(points.length, "point")}.`);
}
