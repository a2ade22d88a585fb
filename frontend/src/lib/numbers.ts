/** Figures as text, by the same rules as the API's sentences. */
import type { Bound } from "@/api/types";

export const MISSING = "–";

export interface Scale {
  size: number;
  unit: string;
}

const bytes = (per: string) =>
  ["B", "KiB", "MiB", "GiB", "TiB"].map((name, power) => ({ size: 1024 ** power, unit: name + per }));
const SCALES = new Map<string, Scale[]>([
  ["s", [1e-9, 1e-6, 1e-3, 1].map((size, place) => ({ size, unit: `${["n", "µ", "m", ""][place]}s` }))],
  ["B", bytes("")],
  ["B/s", bytes("/s")],
]);

/** The multiple of a base unit that suits a value. */
export function scaleFor(value: number, unit: string): Scale {
  const scales = (value && SCALES.get(unit)) || [];
  return scales.findLast((scale) => scale.size <= Math.abs(value)) ?? scales[0] ?? { size: 1, unit };
}

export const unitSuffix = (unit: string) => (unit === "1/s" ? "/s" : unit === "%" || unit === "" ? unit : ` ${unit}`);

const formats = new Map<string, Intl.NumberFormat>();

/** To `digits` significant digits, or to a whole number. A bound is rounded so that it stays true. */
export function formatNumber(value: number, bound: Bound = null, digits = 3): string {
  const roundingMode = bound === "upper" ? "ceil" : bound === "lower" ? "floor" : "halfEven";
  const format =
    formats.get(roundingMode + digits) ??
    new Intl.NumberFormat("en-US", {
      maximumSignificantDigits: digits,
      maximumFractionDigits: 0,
      roundingPriority: "morePrecision",
      roundingMode,
    });
  formats.set(roundingMode + digits, format);
  // 1e-5 / 1e-6 is a hair above 10, which would round up to 10.1.
  return format.format(Number(value.toPrecision(12)));
}

export interface Qualifiers {
  bound?: Bound;
  approximate?: boolean;
}

const sign = ({ bound, approximate }: Qualifiers) =>
  bound === "upper" ? "< " : bound === "lower" ? "> " : approximate ? "≈ " : "";

/** `346 µs`, `< 10 µs`, `≈ 20 µs`, `2.55 GiB/s`, `19,044/s`. */
export function formatQuantity(value: number | null, unit: string, qualifiers: Qualifiers = {}): string {
  if (value === null) return MISSING;
  const scale = scaleFor(value, unit);
  return sign(qualifiers) + formatNumber(value / scale.size, qualifiers.bound) + unitSuffix(scale.unit);
}

export interface Ratio extends Qualifiers {
  ratio: number | null;
  low: number | null;
  high: number | null;
}

/** Enough digits, up to six, to keep a ratio, its limits and 1 apart. The command line's table has the same rule. */
function ratioDigits({ ratio, low, high }: Ratio): number {
  const marks = [...new Set([ratio, low, high, 1])].filter((mark) => mark !== null);
  const apart = (digits: number) =>
    new Set(marks.map((mark) => formatNumber(mark, null, digits))).size === marks.length;
  return ((ratio ?? 0) < 1 ? [3, 4, 5] : [4, 5]).find(apart) ?? 6;
}

export function formatRatio(of: Ratio): string {
  return of.ratio === null ? MISSING : `${sign(of)}${formatNumber(of.ratio, of.bound, ratioDigits(of))}×`;
}

export function formatInterval(of: Ratio): string | null {
  if (of.low === null || of.high === null) return null;
  return [of.low, of.high].map((limit) => formatNumber(limit, null, ratioDigits(of))).join(" to ");
}

export const count = (n: number, noun: string) => `${n.toLocaleString("en-US")} ${noun}${n === 1 ? "" : "s"}`;
