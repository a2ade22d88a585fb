import { Autocomplete, NativeSelect, SimpleGrid, TextInput } from "@mantine/core";
import { api, unwrap } from "@/api/client";
import { useLiveAnswer } from "@/api/live-answer";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { ErrorCallout } from "@/components/ui/callout";
import { Form, Submit, useFields } from "@/components/ui/form";
import { Aside } from "@/components/ui/values";
import { inStudy } from "@/features/studies/queries";
import { formatInZone } from "@/lib/time";
import { inSchedule, type Schedule } from "./queries";

const ZONES = [...new Set(["UTC", ...Intl.supportedValuesOf("timeZone")])];

export function NextTimes({ next_times, zone }: { next_times: string[]; zone: string }) {
  return next_times.map((time) => <Aside key={time}>{formatInZone(time, zone)}</Aside>);
}

interface Props {
  study: string;
  scales: string[];
  schedule?: Schedule;
  onDone: () => void;
}

export function ScheduleForm({ study, scales, schedule, onDone }: Props) {
  const save = useAction(
    (body: Schemas["ScheduleIn"]) =>
      unwrap(
        schedule
          ? api.PATCH("/api/v1/schedules/{schedule_id}", { ...inSchedule(schedule.id), body })
          : api.POST("/api/v1/studies/{study}/schedules", { ...inStudy(study), body }),
      ),
    ["schedules"],
  );
  const { values, bind, otherError } = useFields(
    {
      cron: schedule?.cron ?? "0 2 * * *",
      zone: schedule?.zone ?? Intl.DateTimeFormat().resolvedOptions().timeZone,
      scale: schedule?.scale ?? "",
    },
    save.error,
  );
  const { cron, zone, scale } = values;
  const times = useLiveAnswer("schedule-times", cron.trim() && zone.trim() ? { cron, zone } : null, async (body) => ({
    ...(await unwrap(api.POST("/api/v1/schedules/preview", { body }))),
    zone: body.zone.trim(),
  }));
  return (
    <Form onSubmit={() => save.mutate({ cron, zone, scale: scale || null }, { onSuccess: onDone })}>
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        <TextInput
          label="Cron"
          description="Minute, hour, day, month, weekday."
          required
          data-autofocus
          {...bind("cron")}
        />
        <Autocomplete label="Time zone" required data={ZONES} limit={20} {...bind("zone")} />
        <NativeSelect
          label="Scale"
          data={[{ value: "", label: "As saved with the plan" }, ...new Set([...scales, scale].filter(Boolean))]}
          {...bind("scale")}
        />
      </SimpleGrid>
      {times.data && (
        <div role="status">
          {times.data.in_words}
          <NextTimes {...times.data} />
        </div>
      )}
      <ErrorCallout error={otherError ?? times.error} />
      <Submit loading={save.isPending}>Save the schedule</Submit>
    </Form>
  );
}
