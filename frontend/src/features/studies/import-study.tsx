import { Button, FileInput, Group, Progress, Stack, Text, TextInput } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { DialogButton } from "@/components/ui/dialog-button";
import { Form, Submit, useFields } from "@/components/ui/form";
import { IconUpload } from "@/components/ui/icons";
import { useIsMember } from "@/features/accounts/queries";
import { importBundle } from "@/features/upload/send";
import type { Pair } from "@/lib/labels";
import { count } from "@/lib/numbers";

function Imported({ study, run_count, figure_count, warnings }: Schemas["ImportOut"]) {
  return (
    <Stack>
      <Callout tone="good" title={`Imported ${study.name}`}>
        It has {count(run_count, "run")} and {count(figure_count, "figure")}. The figures fill in as the raw files are
        parsed.
      </Callout>
      {warnings.map((warning) => (
        <Callout key={warning} tone="warning">
          {warning}
        </Callout>
      ))}
      <Group justify="flex-end">
        <Button autoFocus renderRoot={(props) => <Link to="/studies/$study" params={{ study: study.id }} {...props} />}>
          Open the study
        </Button>
      </Group>
    </Stack>
  );
}

function ImportForm() {
  const [file, setFile] = useState<File | null>(null);
  const [sent, setSent] = useState(0);
  const send = useAction(
    (given: { file: File; fields: Pair[] }) => importBundle(given.file, given.fields, setSent),
    ["studies", "runs"],
  );
  const { values, bind, otherError } = useFields({ name: "", machine_suffix: "" }, send.error);
  const fields = Object.entries(values).filter(([, value]) => value.trim());
  if (send.data) return <Imported {...send.data} />;
  return (
    <Form onSubmit={() => file && send.mutate({ file, fields })}>
      <Text c="dimmed">A bundle comes from the Export menu of a study, on this instance or another.</Text>
      <FileInput
        label="Bundle"
        placeholder="NAME.pmemdash.zip"
        accept=".zip"
        required
        value={file}
        onChange={setFile}
      />
      <TextInput label="Name" placeholder="The name that it had" {...bind("name")} />
      <TextInput
        label="Machine suffix"
        description="Machines of one name share their histories. If the bundle's are not yours, a suffix keeps them apart."
        placeholder="-austin"
        {...bind("machine_suffix")}
      />
      {send.isPending && <Progress value={sent * 100} aria-label="Share sent" />}
      <ErrorCallout error={otherError} />
      <Submit disabled={!file} loading={send.isPending}>
        Import the study
      </Submit>
    </Form>
  );
}

export function ImportStudy() {
  return (
    useIsMember() && (
      <DialogButton label="Import" title="Import a study" leftSection={<IconUpload size={16} />}>
        {() => <ImportForm />}
      </DialogButton>
    )
  );
}
