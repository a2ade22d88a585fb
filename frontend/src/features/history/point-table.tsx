import { Anchor } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { DataTable } from "@/components/ui/data-table";
import { TextLink } from "@/components/ui/links";
import { Aside, Status } from "@/components/ui/values";
import { SideValue } from "@/features/figures/bars/cell-table";
import { formatInterval, formatQuantity, formatRatio, MISSING } from "@/lib/numbers";
import { formatDay } from "@/lib/time";
import { pointKey } from "./point-traces";
import { momentText, warningName } from "./words";

type Point = Schemas["HistoryPoint"];

function Remarks({ point: { warnings, in_progress, band, bound, value } }: { point: Point }) {
  return (
    <>
      {in_progress && <Aside>Its batch is still running</Aside>}
      {band && !bound && (value < band.low || value > band.high) && <Aside>Outside the noise band</Aside>}
      {[...new Map(warnings.map((one) => [warningName(one), one.message]))].map(([name, message]) => (
        <div key={name} title={message}>
          <Status look="warning">{name}</Status>
        </div>
      ))}
    </>
  );
}

export function PointTable({ history, onOpen }: { history: Schemas["HistoryOut"]; onOpen: (point: Point) => void }) {
  const { points, metric } = history;
  const quantity = (value: number) => formatQuantity(value, metric.unit);
  return (
    <DataTable
      name="points"
      rows={points.toReversed()}
      rowKey={pointKey}
      pageSize={15}
      searchText={(point) => [momentText(point.at), point.study, ...Object.values(point.environment)].join(" ")}
      columns={[
        {
          title: "Measured",
          minWidth: 110,
          cell: (point) => (
            <>
              <time dateTime={point.at}>{momentText(point.at)}</time>
              <Remarks point={point} />
            </>
          ),
        },
        { title: metric.title, numeric: true, cell: (point) => <SideValue side={point.side} unit={metric.unit} /> },
        points.some((point) => point.band) && {
          title: "Noise band",
          numeric: true,
          wide: true,
          cell: ({ band }) => (band ? `${quantity(band.low)} to ${quantity(band.high)}` : MISSING),
        },
        points.some((point) => point.native) && {
          title: "Ratio to native",
          numeric: true,
          cell: ({ native }) =>
            native ? (
              <span title={native.reason ?? undefined}>
                {formatRatio(native)}
                <Aside>{formatInterval(native)}</Aside>
              </span>
            ) : (
              MISSING
            ),
        },
        points.some((point) => point.native) && {
          title: "Native",
          numeric: true,
          cell: ({ native }) =>
            native && (
              <>
                <TextLink to="/history/$case" params={{ case: native.native_case_id }} search={{ metric: metric.name }}>
                  {quantity(native.native_value)}
                </TextLink>
                <Aside>{formatDay(native.native_at)}</Aside>
              </>
            ),
        },
        { title: "Study", wide: true, cell: (point) => point.study },
        {
          title: "Runs",
          header: null,
          numeric: true,
          cell: (point) => (
            <Anchor component="button" aria-label={`Runs of ${momentText(point.at)}`} onClick={() => onOpen(point)}>
              Runs
            </Anchor>
          ),
        },
      ]}
    />
  );
}
