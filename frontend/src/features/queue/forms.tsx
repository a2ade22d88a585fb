import { SimpleGrid, Text, TextInput } from "@mantine/core";
import { useState } from "react";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { ErrorCallout } from "@/components/ui/callout";
import { Form, Submit, useFields } from "@/components/ui/form";
import { type Reservation, STALE } from "./queries";

const USUAL_MS = 2 * 3600_000;
const ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

const toInput = (moment: Date) =>
  new Date(moment.getTime() - moment.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
const fromInput = (value: string) => (value ? new Date(value).toISOString() : null);
const TIME = { type: "datetime-local", max: "2999-12-31T23:59" };

interface Props {
  host: string;
  onDone: () => void;
}

export function ReserveForm({ host, onDone }: Props) {
  const save = useAction(
    (body: Schemas["ReservationIn"]) =>
      unwrap(api.POST("/api/v1/hosts/{host}/reservations", { params: { path: { host } }, body })),
    STALE,
  );
  const [usualEnd] = useState(() => toInput(new Date(Date.now() + USUAL_MS)));
  const { values, bind, otherError } = useFields({ starts_at: "", ends_at: usualEnd, note: "" }, save.error);
  const submit = () =>
    save.mutate(
      {
        starts_at: fromInput(values.starts_at),
        ends_at: fromInput(values.ends_at) ?? "",
        note: values.note.trim() || null,
      },
      { onSuccess: onDone },
    );
  return (
    <Form onSubmit={submit}>
      <Text>Meanwhile only your runs start on this machine. A run that has started is not interrupted.</Text>
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        <TextInput {...TIME} label="From" description="Leave it empty for now." {...bind("starts_at")} />
        <TextInput {...TIME} label="Until" description={`Times are in ${ZONE}.`} required {...bind("ends_at")} />
      </SimpleGrid>
      <TextInput label="Note" description="Those who wait see it." data-autofocus {...bind("note")} />
      <ErrorCallout error={otherError} />
      <Submit loading={save.isPending}>Reserve</Submit>
    </Form>
  );
}

export function MaintenanceForm({ host, current, onDone }: Props & { current?: Reservation }) {
  const save = useAction(
    (body: Schemas["MaintenanceIn"]) =>
      unwrap(api.PUT("/api/v1/hosts/{host}/maintenance", { params: { path: { host } }, body })),
    STALE,
  );
  const { values, bind, otherError } = useFields(
    { reason: current?.note ?? "", ends_at: current?.ends_at ? toInput(new Date(current.ends_at)) : "" },
    save.error,
  );
  return (
    <Form
      onSubmit={() => save.mutate({ reason: values.reason, ends_at: fromInput(values.ends_at) }, { onSuccess: onDone })}
    >
      <Text>
        No run starts on this machine. One that has started goes on, and checks and changes to VMs still work.
      </Text>
      <TextInput label="Reason" required data-autofocus {...bind("reason")} />
      <TextInput {...TIME} label="Until" description={`In ${ZONE}. Leave it empty for no end.`} {...bind("ends_at")} />
      <ErrorCallout error={otherError} />
      <Submit loading={save.isPending}>{current ? "Save" : "Begin maintenance"}</Submit>
    </Form>
  );
}
