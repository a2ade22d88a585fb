/** What happened along a history: a lane of signs above the chart, each with a line down through it. */
import type { Dash, Data, Shape } from "plotly.js";
import type { Schemas } from "@/api/types";
import { type Ink, shorten } from "@/components/charts/figure";
import { LETTER } from "@/features/figures/curves/axes";
import { formatDay } from "@/lib/time";
import { isWithin, onAxis, type Span } from "./time-axis";
import { changeName, intervalText, sizeText, STATUSES } from "./words";

interface Sign {
  at: string;
  label: string;
  lines: string[];
  colour: string;
}

interface Lane {
  name: string;
  symbol: string;
  dash: Dash;
  signs: Sign[];
}

/** The lanes that have something in `span`. */
export function lanesOf({ changes, marks, notes }: Schemas["HistoryOut"], span: Span, ink: Ink): Lane[] {
  const ofChanges = changes.map((change) => {
    const interval = intervalText(change);
    const isAlarm = change.effect === "worse" && (change.status === "open" || change.status === "confirmed");
    return {
      at: change.at,
      label: change.status === "open" ? sizeText(change) : `${sizeText(change)}, ${change.status}`,
      lines: [changeName(change), ...(interval ? [`95% interval: ${interval}`] : []), STATUSES[change.status].name],
      colour: isAlarm ? ink.limit : change.status === "dismissed" ? ink.dimmed : ink.text,
    };
  });
  const ofMarks = [...new Set(marks.map((mark) => mark.at))].map((at) => {
    const together = marks.filter((mark) => mark.at === at);
    const label = together.map(({ key, after }) => `${key.replaceAll("_", " ")} ${after}`).join(", ");
    return { at, label, lines: [formatDay(at), ...together.map((mark) => mark.sentence)], colour: ink.dimmed };
  });
  const ofNotes = notes.map(({ at, text }) => ({ at, label: text, lines: [formatDay(at), text], colour: ink.phase }));
  const lanes: Lane[] = [
    { name: "changes", symbol: "triangle-down", dash: "solid", signs: ofChanges },
    { name: "environment", symbol: "diamond", dash: "dash", signs: ofMarks },
    { name: "notes", symbol: "square", dash: "dot", signs: ofNotes },
  ];
  const shown = (signs: Sign[]) =>
    signs.filter(({ at }) => isWithin(at, span)).toSorted((a, b) => Date.parse(a.at) - Date.parse(b.at));
  return lanes.map((lane) => ({ ...lane, signs: shown(lane.signs) })).filter((lane) => lane.signs.length);
}

/** Plotly does not wrap a hover text. */
const wrapped = (line: string) => (shorten(line, 400).match(/\S.{0,44}(?=\s|$)|\S{1,45}/gu) ?? []).join("\n");

/** A label takes the room up to the next sign. The first may go to the left, where it has more. */
export function laneTrace({ name, symbol, signs }: Lane, row: number, [from, to]: Span, width: number): Data {
  const places = signs.map(({ at }) => ((Date.parse(at) - from) / (to - from)) * width);
  const labels = signs.map(({ label }, nth) => {
    const here = places[nth] ?? 0;
    const right = (places[nth + 1] ?? width) - here;
    const toLeft = nth === 0 && here > right && label.length * LETTER + 16 > right;
    const letters = Math.min(Math.floor(((toLeft ? here : right) - 16) / LETTER), 60);
    return { text: letters < 5 ? "" : shorten(label.replaceAll(/\s+/g, " "), letters), toLeft };
  });
  const color = signs.map((sign) => sign.colour);
  return {
    ...{ type: "scatter", mode: "markers+text", name, yaxis: "y3", showlegend: false, hoverinfo: "text" },
    x: signs.map((sign) => onAxis(sign.at)),
    y: signs.map(() => row),
    marker: { symbol, color, size: 9 },
    text: labels.map(({ text }) => `\u00a0${text}\u00a0`),
    textposition: labels.map((label) => (label.toLeft ? "middle left" : "middle right")),
    textfont: { color },
    hovertext: signs.map((sign) => sign.lines.map(wrapped).join("\n")),
  } as unknown as Data; // Plotly's types lack a position for each text
}

export const laneLines = ({ signs, dash }: Lane, top: number) =>
  signs.map(({ at, colour }): Partial<Shape> => ({
    ...{ type: "line", layer: "below", x0: onAxis(at), x1: onAxis(at), yref: "paper", y0: 0, y1: top },
    line: { color: colour, width: 1, dash },
  }));
