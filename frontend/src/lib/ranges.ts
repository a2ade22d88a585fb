/** `Run 3`, `Runs 1–4, 7`. The numbers ascend. */
export function numbered(noun: string, numbers: number[]): string {
  const spans: [number, number][] = [];
  for (const number of numbers) {
    const last = spans.at(-1);
    if (last?.[1] === number - 1) last[1] = number;
    else spans.push([number, number]);
  }
  const list = spans.map(([from, to]) => (from === to ? from : `${from}–${to}`)).join(", ");
  return `${noun}${numbers.length > 1 ? "s" : ""} ${list}`;
}

/** `3`, or `3 to 5`. */
export const fromTo = (ends: (string | number)[]) => [...new Set(ends)].join(" to ");
