import { Button, Group, NativeSelect, NumberInput } from "@mantine/core";
import { useState } from "react";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { ErrorCallout } from "@/components/ui/callout";
import { Form } from "@/components/ui/form";
import { Aside } from "@/components/ui/values";
import { trialName } from "./metrics";

/** On the chart's axis. A field that is being typed in may hold text. */
export type Ends = [start: number | string, end: number | string];

export function spanOf([start, end]: Ends): [number, number] | null {
  return start !== "" && end !== "" && Number(start) < Number(end) ? [Number(start), Number(end)] : null;
}

interface Props {
  run: Schemas["RunDetail"];
  clock: Schemas["SeriesOut"]["clock"];
  /** The time on that clock that the chart calls zero. */
  origin: number;
  ends: Ends;
  onChange: (ends: Ends) => void;
  onClose: () => void;
}

export function WindowForm({ run, clock, origin, ends, onChange, onClose }: Props) {
  const several = run.trials.length > 1;
  // One span of the day cannot suit trials that ran in turn. A lone trial's own window would win over its run's.
  const first = several
    ? (clock === "utc" || clock === "local") && run.trials[0]
    : run.trials.find((one) => one.user_window);
  const [trialId, setTrialId] = useState(first ? first.id : "");
  const trial = run.trials.find((one) => one.id === trialId);
  const save = useAction(
    async (window: Schemas["WindowIn"] | null) => {
      const body = { window };
      if (trial)
        await unwrap(api.PATCH("/api/v1/trials/{trial_id}", { params: { path: { trial_id: trial.id } }, body }));
      else await unwrap(api.PATCH("/api/v1/runs/{run}", { params: { path: { run: run.id } }, body }));
    },
    ["runs"],
  );
  const span = spanOf(ends);
  const unit = clock === "sample" ? "sample" : "s";
  const submit = () =>
    span && save.mutate({ start: origin + span[0], end: origin + span[1], clock }, { onSuccess: onClose });
  return (
    <Form onSubmit={submit}>
      <Aside>
        Drag across the chart, or type the ends. Means of samples follow the window; the figures that a benchmark
        reports itself do not.
        {clock === "sample" && " This file has no times, so the window counts samples. A hint can give its interval."}
        {!trial && run.trials.some((one) => one.user_window) && " Trials with a window of their own keep it."}
      </Aside>
      <Group gap="xs" align="flex-start">
        {(["Start", "End"] as const).map((name, place) => (
          <NumberInput
            key={name}
            size="xs"
            w={110}
            label={`${name} (${unit})`}
            hideControls
            autoFocus={place === 0}
            value={ends[place]}
            error={place === 1 && !span && !ends.includes("") && "Must follow the start"}
            onChange={(value) => onChange(ends.with(place, value) as Ends)}
          />
        ))}
        {several && (
          <NativeSelect
            size="xs"
            label="Applies to"
            flex="1 1 10rem"
            data={[
              { value: "", label: `All ${run.trials.length} trials` },
              ...run.trials.map((one, place) => ({ value: one.id, label: trialName(run, one, place) })),
            ]}
            value={trialId}
            onChange={(event) => setTrialId(event.target.value)}
          />
        )}
      </Group>
      <ErrorCallout error={save.error} />
      <Group gap="xs">
        <Button size="xs" type="submit" disabled={!span} loading={save.isPending}>
          Save window
        </Button>
        {(trial ? trial.user_window : run.window) && (
          <Button size="xs" variant="default" onClick={() => save.mutate(null, { onSuccess: onClose })}>
            Reset window
          </Button>
        )}
        <Button size="xs" variant="default" onClick={onClose}>
          Cancel
        </Button>
      </Group>
    </Form>
  );
}
