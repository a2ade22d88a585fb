/** A migration's phases on a chart: their shades, and their names above it. */
import type { Annotations, Shape } from "plotly.js";
import type { Schemas } from "@/api/types";
import type { Ink } from "@/components/charts/figure";
import { LETTER } from "../curves/axes";
import type { Span } from "../curves/series-figure";

type Phase = Schemas["Phase"];

export const SWITCH_OVER = "switch_over";
const NAME_ROW = 17;
const RIBBON = 7;
const LEADER = 12;

const endOf = (phase: Phase) => phase.end ?? phase.start;

/** The passes of pre-copy as one phase, and so for any that repeats. */
export function joinPasses(phases: Phase[]): Phase[] {
  return [...new Set(phases.map((phase) => phase.name))].flatMap((name) => {
    const own = phases.filter((phase) => phase.name === name);
    if (own.length < 2) return own;
    const title = name === "pre_copy" ? `Pre-copy, ${own.length} passes` : (own[0]?.title ?? name);
    return { name, title, start: Math.min(...own.map((one) => one.start)), end: Math.max(...own.map(endOf)) };
  });
}

/** A span with as much again around it, and never so short that no sample falls in it. */
export function around(phases: Phase[]): Span {
  const [start, end] = [Math.min(...phases.map((one) => one.start)), Math.max(...phases.map(endOf))];
  const room = Math.max((end - start) / 4, 2);
  return [start - room, end + room];
}

function shade({ name }: Phase, ink: Ink): [colour: string, strength: number] {
  if (name === SWITCH_OVER) return [ink.text, 1];
  if (name === "set_up" || name === "recovery") return [ink.dimmed, 0.45];
  return [ink.phase, name === "disk_copy" ? 0.4 : 0.75];
}

/** A ribbon with every pass, and under it a shade in each panel. `domains` are the panels' shares of the height. */
export function phaseShapes(phases: Phase[], domains: Span[], ink: Ink): Partial<Shape>[] {
  const isMarked = (phase: Phase) => phase.name === SWITCH_OVER || phase.end === null;
  function filled(phase: Phase, opacity: number): Partial<Shape> {
    const [fillcolor, strength] = shade(phase, ink);
    const span = { name: phase.title, x0: phase.start, x1: endOf(phase), yref: "paper", layer: "below" } as const;
    return { ...span, type: "rect", fillcolor, opacity: opacity * strength, line: { width: 0 } };
  }
  const ribbon = phases.map((phase, place): Partial<Shape> => ({
    ...filled(phase, phase.name === "pre_copy" && place % 2 ? 0.7 : 1),
    ...{ ysizemode: "pixel", yanchor: 1, y0: 0, y1: RIBBON },
    line: { color: ink.text, width: isMarked(phase) ? 2 : 0 },
  }));
  const shades = joinPasses(phases).flatMap((phase): Partial<Shape>[] => {
    const line = { color: ink.text, width: 1, dash: "dot" } as const;
    const mark = { ...filled(phase, 0.7), type: "line", x1: phase.start, line } as const;
    return isMarked(phase) ? [filled(phase, 0.14), mark] : [filled(phase, 0.14)];
  });
  return [...ribbon, ...domains.flatMap(([y0, y1]) => shades.map((shape) => ({ ...shape, y0, y1 })))];
}

interface Name {
  text: string;
  /** The middle of what is seen of its phase, in pixels, and where the name stands. */
  points: number;
  stands: number;
  width: number;
}

/** Moves names apart, as little as keeps them from touching and inside the chart. */
function spread(names: Name[], from: number, to: number) {
  for (let round = 0; round < 60; round++) {
    names.forEach((name, place) => {
      const next = names[place + 1];
      const overlap = next ? (name.width + next.width) / 2 - (next.stands - name.stands) : 0;
      if (next && overlap > 0) [name.stands, next.stands] = [name.stands - overlap / 2, next.stands + overlap / 2];
      name.stands = Math.min(Math.max(name.stands, from + name.width / 2), to - name.width / 2);
    });
  }
}

/** Every phase in view is named, however narrow: a leader joins the name to the ribbon. `spare` lies left of the axis. */
export function phaseNames(phases: Phase[], [from, to]: Span, width: number, spare: number, ink: Ink) {
  const pixel = (time: number) => Math.min(Math.max((time - from) / (to - from), 0), 1) * width;
  const names = joinPasses(phases)
    .filter((phase) => endOf(phase) >= from && phase.start <= to)
    .map((phase): Name => {
      const points = (pixel(phase.start) + pixel(endOf(phase))) / 2;
      return { text: phase.title, points, stands: points, width: phase.title.length * LETTER * 0.9 + 12 };
    })
    .sort((one, other) => one.points - other.points);
  const rows = Math.ceil(names.reduce((sum, name) => sum + name.width, 0) / Math.max(width + spare, 200));
  const annotations = Array.from({ length: rows }, (_, row) => {
    const own = names.filter((_, place) => place % rows === row);
    spread(own, -spare, width);
    return own.map(({ text, points, stands }): Partial<Annotations> => ({
      ...{ text, font: { size: 11, color: ink.text }, bgcolor: ink.paper, borderpad: 0 },
      ...{ xref: "paper", x: points / Math.max(width, 1), xanchor: "center", ax: stands - points },
      ...{ yref: "paper", y: 1, yshift: RIBBON, yanchor: "bottom", ay: -LEADER - row * NAME_ROW },
      ...{ arrowhead: 0, arrowwidth: 0.7, arrowcolor: ink.dimmed },
    }));
  });
  // The lower row comes last, so that its names cover the leaders of the row above.
  return { annotations: annotations.reverse().flat(), height: rows && RIBBON + LEADER + rows * NAME_ROW };
}
