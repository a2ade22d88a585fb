import { Checkbox, Code, MultiSelect, PasswordInput, Stack, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import { ErrorCallout } from "@/components/ui/callout";
import { Form, Submit, useFields } from "@/components/ui/form";
import { Facts } from "@/components/ui/values";
import { studiesQuery } from "@/features/studies/queries";
import { type Channel, type ChannelEvent, EVENTS, inChannel } from "./queries";

export function ChannelForm({ channel, onDone }: { channel?: Channel; onDone: () => void }) {
  const [events, setEvents] = useState(channel?.events ?? (Object.keys(EVENTS) as ChannelEvent[]));
  const [studies, setStudies] = useState(channel?.studies.map(({ id }) => id) ?? []);
  const known = [...(channel?.studies ?? []), ...(useQuery(studiesQuery).data ?? [])];
  const choices = new Map(known.map(({ id, name }) => [id, { value: id, label: name ?? "A deleted study" }]));
  const save = useAction(
    ({ name, address }: { name: string; address: string }) =>
      unwrap(
        channel
          ? api.PATCH("/api/v1/channels/{channel}", {
              ...inChannel(channel),
              body: { name, address: address || null, events, studies },
            })
          : api.POST("/api/v1/channels", { body: { name, address, events, studies } }),
      ),
    ["channels"],
  );
  const { values, bind, otherError } = useFields({ name: channel?.name ?? "", address: "" }, save.error);
  return (
    <Form onSubmit={() => save.mutate(values, { onSuccess: onDone })}>
      <TextInput label="Name" required data-autofocus {...bind("name")} />
      <PasswordInput
        label="Address"
        description={channel ? `Leave it empty to keep ${channel.masked_address}` : "It is never shown again."}
        required={!channel}
        autoComplete="new-password"
        {...bind("address")}
      />
      <Facts
        items={[
          ["Slack", "The URL of an incoming webhook"],
          ["Teams", "The URL of a workflow's webhook"],
          ["Mail", <Code key="mail">mailtos://USER:PASSWORD@SERVER?from=A&to=B</Code>],
          ["JSON webhook", <Code key="json">jsons://HOST/PATH</Code>],
        ]}
      />
      <Checkbox.Group label="Send when" value={events} onChange={(chosen) => setEvents(chosen as ChannelEvent[])}>
        <Stack gap="xs" mt={6}>
          {Object.entries(EVENTS).map(([value, label]) => (
            <Checkbox key={value} value={value} label={label} />
          ))}
        </Stack>
      </Checkbox.Group>
      <MultiSelect
        label="Studies"
        placeholder={studies.length ? undefined : "Every study"}
        searchable
        limit={30}
        data={[...choices.values()]}
        value={studies}
        onChange={setStudies}
      />
      <ErrorCallout error={otherError} />
      <Submit loading={save.isPending}>Save the channel</Submit>
    </Form>
  );
}
