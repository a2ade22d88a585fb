import { Button, Group } from "@mantine/core";
import { useCallback, useMemo, useState } from "react";
import type { Schemas } from "@/api/types";
import type { Draw } from "@/components/charts/figure";
import { Plot } from "@/components/charts/plot";
import { Aside } from "@/components/ui/values";
import { ForMembers } from "@/features/accounts/only";
import { isChanging } from "@/features/runs/status";
import { seriesFigure, timelineOf } from "./series-figure";
import { type Ends, spanOf, WindowForm } from "./window-form";

interface Props {
  name: string;
  series: Schemas["SeriesData"][];
  run: Schemas["RunDetail"];
}

/** To whole seconds, unless the span is short. */
function rounded(from: number, to: number): Ends {
  const digits = to - from >= 5 ? 0 : to - from >= 0.5 ? 1 : 3;
  return [Number(Math.max(from, 0).toFixed(digits)), Number(to.toFixed(digits))];
}

/** One chart, and the window that can be set on it. */
export function SeriesLines({ name, series, run }: Props) {
  const [ends, setEnds] = useState<Ends | null>(null);
  const windows = useMemo(() => run.trials.flatMap((trial) => trial.window ?? []), [run.trials]);
  const fromWindow = useMemo(() => timelineOf(windows, series), [windows, series]);
  const fromRecording = useMemo(() => timelineOf([], series), [series]);
  const draw: Draw = useCallback(
    ({ ink }) => {
      const span = ends && spanOf(ends);
      return seriesFigure(series, ends ? { ...fromRecording, spans: span ? [span] : [] } : fromWindow, ink, run.events);
    },
    [series, ends, fromRecording, fromWindow, run.events],
  );
  const clock = series[0]?.clock ?? "sample";
  function edit() {
    const [only, second] = fromWindow.spans;
    const shift = fromWindow.origin - fromRecording.origin;
    setEnds(only && !second ? (only.map((end) => Number((end + shift).toFixed(3))) as Ends) : ["", ""]);
  }
  return (
    <>
      <Plot name={name} draw={draw} onDrag={ends ? (from, to) => setEnds(rounded(from, to)) : undefined} />
      {ends ? (
        <WindowForm
          run={run}
          clock={clock}
          origin={fromRecording.origin}
          ends={ends}
          onChange={setEnds}
          onClose={() => setEnds(null)}
        />
      ) : (
        <Group justify="space-between" wrap="nowrap" align="flex-start">
          <Aside>
            {fromWindow.spans.length
              ? `Shaded${run.events.length ? " blue" : ""}: the measurement window.`
              : windows.length
                ? "The measurement window is on another clock, so it is not marked."
                : "No measurement window is set."}
            {clock === "sample" && " This file has no times."}
            {series.some((one) => one.downsampled) && " Thinned for display; peaks and dips are kept."}
          </Aside>
          <ForMembers>
            <Button variant="default" size="compact-xs" flex="none" disabled={isChanging(run)} onClick={edit}>
              Set window
            </Button>
          </ForMembers>
        </Group>
      )}
    </>
  );
}
