/** A figure's charts: one for each metric's ratios and one for its values, since they share no axis. */
import { type Bar, barFigure } from "@/components/charts/bars";
import { type Draw, shorten, unitAxis } from "@/components/charts/figure";
import { storageColour } from "@/lib/colours";
import { type Match, type Published, type Row, statedText, yoursDetail, yoursText } from "./rows";

export interface Chart {
  title: string;
  metric: Published["metric"];
  draw: Draw;
}

function grouped<T>(items: T[], keyOf: (item: T) => string): [string, [T, ...T[]]][] {
  const keys = [...new Set(items.map(keyOf))];
  return keys.map((key) => [key, items.filter((item) => keyOf(item) === key) as [T, ...T[]]]);
}

export const isLimit = ({ qualifier }: Published) => qualifier !== null && qualifier !== "about";

function publishedBar(published: Published, size: number, beside: boolean): Bar {
  const text = statedText(published);
  return {
    key: published.id,
    name: published.name,
    value: (published.ratio ?? published.value ?? NaN) / size,
    isBound: isLimit(published),
    colour: storageColour(published.labels.storage),
    text,
    detail: beside ? "published" : "",
    hover: [`Published: ${text}`, published.derived && `Derived: ${published.derived}`].filter(Boolean).join("\n"),
    trials: [],
  };
}

function yoursBar(match: Match, { published, yours }: Row, size: number): Bar {
  const { cell, side } = match;
  const text = yoursText(match, published);
  const detail = yoursDetail(match, published);
  const named = (yours.length > 1 || published.best_case) && match.name;
  return {
    key: "",
    name: published.best_case ? "Your best" : "Yours",
    value: cell ? cell.ratio : side.value / size,
    interval: cell && cell.low !== null && cell.high !== null ? [cell.low, cell.high] : undefined,
    isBound: (cell ?? side).bound !== null,
    colour: `${storageColour(published.labels.storage)}73`,
    text: named ? `${text}, ${shorten(named, 24)}` : text,
    detail,
    hover: [`Yours: ${text}`, match.name, detail, ...match.differences].filter(Boolean).join("\n"),
    trials: cell ? [] : side.trials.map((one) => ({ value: one.value / size, hover: `Run ${one.run_number}` })),
  };
}

function chartOf(rows: [Row, ...Row[]]): Chart {
  const { metric, ratio } = rows[0].published;
  const baselines = new Set(rows.map((row) => row.published.baseline_name));
  const baseline = baselines.size === 1 ? rows[0].published.baseline_name : "baseline";
  const amounts = rows.flatMap((row) => [row.published.value ?? 0, ...row.yours.map((match) => match.side.value)]);
  const { size, axis } =
    ratio === null ? unitAxis(Math.max(...amounts), metric.unit) : { size: 1, axis: { ticksuffix: "×" } };
  const beside = rows.some((row) => row.yours.length > 0);
  const heading = ({ published }: Row) =>
    [published.case, baselines.size > 1 && `against ${published.baseline_name}`].filter(Boolean).join(", ");
  const groups = grouped(rows, heading).map(([name, own]) => ({
    name,
    bars: own.flatMap((row) => [
      publishedBar(row.published, size, beside),
      ...row.yours.map((match) => yoursBar(match, row, size)),
    ]),
  }));
  const title = ratio === null ? metric.title : `${metric.title} relative to ${baseline}`;
  const line = ratio === null ? undefined : { at: 1, name: `${baseline} = 1×` };
  // The title on the axis says whose numbers these are, also in an exported image.
  const whose = { text: beside ? "Published, and yours (pale)" : "Published" };
  return {
    title,
    metric,
    draw: ({ ink, width }) => barFigure({ groups, axis: { ...axis, title: whose }, line }, ink, width),
  };
}

export const chartsOf = (rows: Row[]): Chart[] =>
  grouped(rows, ({ published }) => `${published.metric.name} ${published.ratio === null}`).map(([, own]) =>
    chartOf(own),
  );
