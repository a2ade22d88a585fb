/** The columns that the tables of curves share. */
import { Anchor, Text } from "@mantine/core";
import type { Labels, Schemas } from "@/api/types";
import type { Column } from "@/components/ui/data-table";
import { StorageDot } from "@/components/ui/labels";
import { useOnPaper } from "@/components/ui/paper";
import { Aside, Quantity } from "@/components/ui/values";
import { sortedLabels } from "@/lib/labels";
import { formatInterval, formatQuantity, formatRatio, MISSING } from "@/lib/numbers";
import { joinNames, type Metric, secondKey, type Side, type Spot, spotName } from "./spots";
import { Spread } from "../spread";

export function Named({ name, under, labels }: { name: string; under?: string; labels?: Labels }) {
  return (
    <div style={{ overflowWrap: "anywhere" }}>
      {labels?.storage && <StorageDot storage={labels.storage} />} {name}
      {under && <Aside>{under}</Aside>}
    </div>
  );
}

export const nameColumn = (title: string): Column<Spot> => ({
  title,
  minWidth: 120,
  cell: (spot) => (
    <Named name={spot.name} under={joinNames(spot.panel, spot.curve)} labels={(spot.side ?? spot.second)?.labels} />
  ),
});

/** A mean with its spread and trial count. It opens its trials. */
export function Mean(props: { side: Side | null; metric: Metric; name: string; onOpen: () => void }) {
  const { side, metric, name, onOpen } = props;
  const onPaper = useOnPaper();
  if (!side) return MISSING;
  const { unit, title } = metric;
  const value = <Quantity of={side} unit={unit} />;
  return (
    <>
      {onPaper ? (
        value
      ) : (
        <Anchor
          component="button"
          inherit
          aria-label={`${formatQuantity(side.value, unit, side)}: runs of ${joinNames(name, title)}`}
          onClick={onOpen}
        >
          {value}
        </Anchor>
      )}
      <Spread side={side} unit={unit} />
    </>
  );
}

export function meanColumn(metric: Metric, which: "side" | "second", open: (key: string) => void): Column<Spot> {
  const keyOf = (spot: Spot) => (which === "side" ? spot.key : secondKey(spot));
  return {
    title: metric.title,
    numeric: true,
    cell: (spot) => <Mean side={spot[which]} metric={metric} name={spotName(spot)} onOpen={() => open(keyOf(spot))} />,
  };
}

const identity = (side: Side) =>
  JSON.stringify([sortedLabels(side.labels), side.value, side.trials.map((one) => one.trial_id).sort()]);

/** Finds the cell in which a side is measured against the baseline. */
function ratioLookup({ cells, totals }: Schemas["Comparison"]) {
  const all = [...cells, ...totals];
  const bySide = new Map(all.map((cell) => [identity(cell.side), cell]));
  const baselines = new Set(all.map((cell) => identity(cell.baseline_side)));
  return (side: Side) => bySide.get(identity(side)) ?? (baselines.has(identity(side)) ? "baseline" : undefined);
}

/** Each point's ratio to the baseline. False when nothing is compared. */
export function ratioColumn(
  title: string,
  comparisons: Schemas["Comparison"][],
  of: (spot: Spot) => [metric: string, side: Side | null],
): Column<Spot> | false {
  const lookups = new Map(comparisons.map((comparison) => [comparison.metric.name, ratioLookup(comparison)]));
  function cell(spot: Spot) {
    const [metric, side] = of(spot);
    const found = side && lookups.get(metric)?.(side);
    if (!found) return MISSING;
    if (found === "baseline") return <Aside>baseline</Aside>;
    const approximate = found.side.approximate || found.baseline_side.approximate;
    return (
      <>
        <Text span inherit fw={600} title={`${found.ratio ?? "No ratio"} against ${found.baseline_side.name}`}>
          {formatRatio({ ...found, approximate })}
        </Text>
        <Aside>{formatInterval(found) ?? <span style={{ whiteSpace: "normal" }}>{found.reason}</span>}</Aside>
      </>
    );
  }
  return comparisons.some((comparison) => comparison.cells.length > 0) && { title, numeric: true, cell };
}
