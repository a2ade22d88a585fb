import { Button, Group, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import { ErrorCallout } from "@/components/ui/callout";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { DataTable } from "@/components/ui/data-table";
import { DialogButton } from "@/components/ui/dialog-button";
import { Loaded } from "@/components/ui/loaded";
import { Empty, Section } from "@/components/ui/page";
import { Age, Aside, Status } from "@/components/ui/values";
import { ChannelForm } from "@/features/notifications/channel-form";
import { type Channel, channelsQuery, EVENTS, inChannel } from "@/features/notifications/queries";
import { When } from "@/features/queue/when";
import { ServiceProblem } from "@/features/status/problems";
import { count } from "@/lib/numbers";

const KINDS = { slack: "Slack", teams: "Teams", mail: "Mail", webhook: "JSON webhook" };

function LastResult({ channel: { last_result: last, waiting_count } }: { channel: Channel }) {
  return (
    <div role="status">
      {last?.tried_at ? (
        <>
          <Status look={last.error ? "error" : "good"}>
            {last.error ? "Not delivered" : "Sent"} <Age of={last.tried_at} />
          </Status>
          <Aside>{last.title}</Aside>
          <Aside>
            {last.error}
            {last.due_at && (
              <>
                {" Next try at "}
                <When at={last.due_at} />.
              </>
            )}
          </Aside>
        </>
      ) : (
        "Nothing sent yet"
      )}
      {waiting_count > 0 && <Aside>{count(waiting_count, "message")} to send</Aside>}
    </div>
  );
}

function Actions({ channel }: { channel: Channel }) {
  const test = useAction(() => unwrap(api.POST("/api/v1/channels/{channel}/test", inChannel(channel))), ["channels"]);
  const remove = useAction(() => unwrap(api.DELETE("/api/v1/channels/{channel}", inChannel(channel))), ["channels"]);
  return (
    <Group gap={6} justify="flex-end">
      <ErrorCallout error={test.error} />
      <Button variant="default" size="compact-xs" loading={test.isPending} onClick={() => test.mutate()}>
        Send a test
      </Button>
      <DialogButton label="Edit" title={`Edit ${channel.name}`} size="compact-xs">
        {(close) => <ChannelForm channel={channel} onDone={close} />}
      </DialogButton>
      <ConfirmButton
        small
        label="Remove"
        question={`Remove ${channel.name}?`}
        consequence="Its address and its unsent messages go with it."
        action={remove}
      />
    </Group>
  );
}

export default function NotificationsTab() {
  return (
    <Section
      title="Notifications"
      about="A channel is told of what happens after it is added. A message that fails is tried again for some eight hours."
      actions={
        <DialogButton label="Add a channel" title="Add a channel" variant="filled">
          {(close) => <ChannelForm onDone={close} />}
        </DialogButton>
      }
    >
      <ServiceProblem code="no_notifier" />
      <Loaded query={useQuery(channelsQuery)}>
        {(channels) =>
          channels.length ? (
            <DataTable
              name="channels"
              rows={channels}
              rowKey={({ id }) => id}
              columns={[
                {
                  title: "Channel",
                  minWidth: 160,
                  cell: ({ name, kind, masked_address }) => (
                    <>
                      <Text fw={500}>{name}</Text>
                      <Aside>
                        {KINDS[kind]} · {masked_address}
                      </Aside>
                    </>
                  ),
                },
                {
                  title: "Sends when",
                  wide: true,
                  cell: ({ events, studies }) => (
                    <>
                      {events.length ? events.map((event) => <div key={event}>{EVENTS[event]}</div>) : "Paused"}
                      <Aside>In {studies.map(({ name }) => name ?? "a deleted study").join(", ") || "any study"}</Aside>
                    </>
                  ),
                },
                { title: "Last result", minWidth: 180, cell: (channel) => <LastResult channel={channel} /> },
                { title: "Actions", header: null, cell: (channel) => <Actions channel={channel} /> },
              ]}
            />
          ) : (
            <Empty title="No channels yet" about="Add Slack, Teams, a mail address or a webhook of your own." />
          )
        }
      </Loaded>
    </Section>
  );
}
