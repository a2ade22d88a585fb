import { extent } from "@/features/figures/curves/axes";

export type Span = [from: number, to: number];

const HOUR = 3_600_000;

/** Plotly would read a number in the reader's zone. It takes text as it stands, which keeps the axis in UTC. */
export const onAxis = (time: string | number) => new Date(time).toISOString().slice(0, -1);

export const isWithin = (at: string, [from, to]: Span) => Date.parse(at) >= from && Date.parse(at) <= to;

/** All of these moments, with some room at each end. */
export function spanOf(moments: { at: string }[]): Span {
  const [first, last] = extent(moments.map(({ at }) => Date.parse(at)));
  const room = (last - first) * 0.03 || 12 * HOUR;
  return [first - room, last + room];
}
