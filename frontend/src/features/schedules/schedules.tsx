import { Button, Code, Group, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import { ErrorCallout, Message } from "@/components/ui/callout";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { DataTable } from "@/components/ui/data-table";
import { DialogButton } from "@/components/ui/dialog-button";
import { Loaded } from "@/components/ui/loaded";
import { Section } from "@/components/ui/page";
import { Age, Aside } from "@/components/ui/values";
import { ForMembers } from "@/features/accounts/only";
import { listed } from "@/lib/words";
import { inSchedule, type Schedule, schedulesQuery } from "./queries";
import { NextTimes, ScheduleForm } from "./schedule-form";

const ROUTE = "/api/v1/schedules/{schedule_id}";

interface Props {
  study: string;
  scales: string[];
}

function Actions({ schedule, ...plan }: Props & { schedule: Schedule }) {
  const where = inSchedule(schedule.id);
  const toggle = useAction(
    () => unwrap(api.PATCH(ROUTE, { ...where, body: { enabled: !schedule.enabled } })),
    ["schedules"],
  );
  const remove = useAction(() => unwrap(api.DELETE(ROUTE, where)), ["schedules"]);
  return (
    <ForMembers>
      <Group gap={6} justify="flex-end">
        <ErrorCallout error={toggle.error} />
        <Button variant="default" size="compact-xs" loading={toggle.isPending} onClick={() => toggle.mutate()}>
          {schedule.enabled ? "Turn off" : "Turn on"}
        </Button>
        <DialogButton label="Edit" title="Edit the schedule" size="compact-xs">
          {(close) => <ScheduleForm {...plan} schedule={schedule} onDone={close} />}
        </DialogButton>
        <ConfirmButton
          small
          label="Remove"
          question="Remove this schedule?"
          consequence="What it has started goes on."
          action={remove}
        />
      </Group>
    </ForMembers>
  );
}

export function Schedules(plan: Props) {
  const query = useQuery(schedulesQuery(plan.study));
  return (
    <Section
      title="Schedules"
      about="A schedule starts the saved plan. A time at which the plan is still running is skipped."
      actions={
        <ForMembers>
          <DialogButton label="Add a schedule" title="Add a schedule" size="xs">
            {(close) => <ScheduleForm {...plan} onDone={close} />}
          </DialogButton>
        </ForMembers>
      }
    >
      <Loaded query={query}>
        {(schedules) =>
          schedules.length ? (
            <DataTable
              name="schedules"
              rows={schedules}
              rowKey={({ id }) => id}
              columns={[
                {
                  title: "When",
                  minWidth: 160,
                  cell: ({ in_words, cron, zone, scale }) => (
                    <>
                      {in_words}
                      <Aside>
                        <Code>{cron}</Code> {listed(zone, scale && `${scale} scale`)}
                      </Aside>
                    </>
                  ),
                },
                {
                  title: "Next",
                  minWidth: 160,
                  cell: ({ enabled, next_times, zone }) =>
                    enabled ? <NextTimes next_times={next_times.slice(0, 3)} zone={zone} /> : "Off",
                },
                {
                  title: "Last",
                  minWidth: 120,
                  cell: ({ last_at, last_result }) => (
                    <>
                      {last_at ? <Age of={last_at} /> : "Not yet"}
                      <Aside>
                        <Message>{last_result ?? ""}</Message>
                      </Aside>
                    </>
                  ),
                },
                { title: "Actions", header: null, cell: (schedule) => <Actions {...plan} schedule={schedule} /> },
              ]}
            />
          ) : (
            <Text c="dimmed">None yet. Add one to repeat the plan, such as every night.</Text>
          )
        }
      </Loaded>
    </Section>
  );
}
