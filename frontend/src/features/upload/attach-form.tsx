import { FileInput, NativeSelect, SimpleGrid, Text, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { Callout, ErrorCallout, Message } from "@/components/ui/callout";
import { DataTable } from "@/components/ui/data-table";
import { Form, Submit } from "@/components/ui/form";
import { TextLink } from "@/components/ui/links";
import { hostsQuery } from "@/features/hosts/queries";
import type { Pair } from "@/lib/labels";
import { count } from "@/lib/numbers";
import { formatMoment } from "@/lib/time";
import { attachRecording } from "./send";

export type Scope = { study: string } | { batch: string };

function Outcome({ name, start, end, attached, missed }: Schemas["AttachOut"]) {
  const rows = [
    ...attached.map((run) => ({ ...run, reason: `It covers ${Math.round(run.covered_percent)}% of the run.` })),
    ...missed,
  ];
  return (
    <>
      <Callout
        tone={attached.length ? "good" : "warning"}
        title={`${name} was attached to ${count(attached.length, "run")}`}
      >
        It recorded from {formatMoment(start)} to {formatMoment(end)}.
      </Callout>
      <DataTable
        name="runs and the recording"
        rows={rows}
        pageSize={10}
        columns={[
          {
            title: "Run",
            cell: ({ number, title }) => (
              <TextLink to="/runs/$run" params={{ run: String(number) }}>
                #{number} {title}
              </TextLink>
            ),
          },
          { title: "Outcome", cell: ({ reason }) => <Message>{reason}</Message> },
        ]}
      />
    </>
  );
}

export default function AttachForm({ scope }: { scope: Scope }) {
  const [file, setFile] = useState<File | null>(null);
  const [host, setHost] = useState("");
  const [zone, setZone] = useState("");
  const hosts = useQuery(hostsQuery).data?.map(({ name }) => name) ?? [];
  const fields: Pair[] = [...Object.entries(scope), ["host", host], ["hint", zone.trim() && `zone=${zone.trim()}`]];
  const given = fields.filter(([, value]) => value);
  const attach = useAction((picked: File) => attachRecording(picked, given), ["runs", "comparisons"]);
  return (
    <Form onSubmit={() => file && attach.mutate(file)}>
      <Text c="dimmed">Each run that was measured while it recorded gets the part inside its own window.</Text>
      <FileInput
        label="Recording"
        placeholder="A CSV file of pcm-memory or esxtop"
        required
        value={file}
        onChange={setFile}
      />
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        <NativeSelect
          label="Recorded on"
          data={[{ value: "", label: "The one host of these runs" }, ...hosts]}
          value={host}
          onChange={(event) => setHost(event.target.value)}
        />
        <TextInput
          label="Time zone"
          description="Of that host's clock, where the file gives none."
          placeholder="Europe/Berlin, UTC or +05:30"
          value={zone}
          onChange={(event) => setZone(event.target.value)}
        />
      </SimpleGrid>
      <ErrorCallout error={attach.error} />
      {attach.data && <Outcome {...attach.data} />}
      <Submit disabled={!file} loading={attach.isPending}>
        Attach
      </Submit>
    </Form>
  );
}
