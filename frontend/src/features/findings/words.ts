import type { Schemas } from "@/api/types";
import { count } from "@/lib/numbers";
import { formatDay } from "@/lib/time";

export type Finding = Schemas["Finding"];

/** Several trials or claims often have the very same finding. */
export const distinct = (findings: Finding[]) => [
  ...new Map(findings.map((one) => [`${one.code} ${one.message}`, one])).values(),
];

export const warningsIn = (findings: Finding[]) => distinct(findings.filter((one) => one.severity !== "info"));

/** `2 warnings`, `2 warnings, 1 acknowledged`, `1 acknowledged warning`. */
export function tally(warnings: Finding[]): string {
  const known = warnings.filter((one) => one.acknowledged).length;
  if (known === warnings.length) return count(known, "acknowledged warning");
  return count(warnings.length, "warning") + (known ? `, ${known} acknowledged` : "");
}

/** A line for each warning, to stand under an exported chart. */
export const warningLines = (findings: Finding[]) =>
  warningsIn(findings).map(({ code, message, acknowledged: known }) =>
    known
      ? `Acknowledged warning (${code}): ${message} Reason given by ${known.by} on ${formatDay(known.at)}: ${known.reason}`
      : `Warning (${code}): ${message}`,
  );
