import { Autocomplete, Button, Grid, Group, Progress, Radio, SimpleGrid, TextInput } from "@mantine/core";
import type { FileWithPath } from "@mantine/dropzone";
import { useState } from "react";
import { fieldErrors } from "@/api/client";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { ErrorCallout } from "@/components/ui/callout";
import { Form, useFields } from "@/components/ui/form";
import { Folded, Section } from "@/components/ui/page";
import { PairsInput } from "@/components/ui/pairs-input";
import { HINTS, LABELS, ROLES } from "@/features/runs/pair-kinds";
import { StudyInput } from "@/features/studies/study-inputs";
import { filledPairs, joinPair, type Pair, PLATFORMS, STORAGE_KINDS } from "@/lib/labels";
import { count } from "@/lib/numbers";
import { FilePicker } from "./file-picker";
import { sendUpload } from "./send";

export function UploadForm({
  study,
  onUploaded,
}: {
  study?: string;
  onUploaded: (upload: Schemas["UploadOut"]) => void;
}) {
  const [files, setFiles] = useState<FileWithPath[]>([]);
  const [labels, setLabels] = useState<Pair[]>([]);
  const [roles, setRoles] = useState<Pair[]>([]);
  const [hints, setHints] = useState<Pair[]>([]);
  const [sent, setSent] = useState(0);
  const upload = useAction((fields: Pair[]) => sendUpload(files, fields, setSent), ["studies"]);
  const { values, bind } = useFields(
    { study: study ?? "", platform: "", storage: "", window: "", each: "false" },
    upload.error,
  );

  function submit() {
    const given = (...names: (keyof typeof values)[]) =>
      names.map((name): Pair => [name, values[name]]).filter(([, value]) => value.trim());
    const repeated = (name: string, pairs: Pair[]) => filledPairs(pairs).map((pair): Pair => [name, joinPair(pair)]);
    const fields = [
      ...given("study", "window", "each"),
      ...repeated("label", [...given("platform", "storage"), ...labels]),
      ...repeated("role", roles),
      ...repeated("hint", hints),
    ];
    setSent(0);
    upload.mutate(fields, {
      onSuccess(result) {
        setFiles([]);
        onUploaded(result);
      },
    });
  }

  return (
    <Form onSubmit={submit}>
      <Grid gutter="md">
        <Grid.Col span={{ base: 12, md: 6 }}>
          <Section title="Files">
            <FilePicker files={files} onChange={setFiles} />
          </Section>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 6 }}>
          <Section title="What they measured" about="Upload one set-up at a time: these labels go on every file.">
            <StudyInput {...bind("study")} />
            <SimpleGrid cols={2}>
              <Autocomplete label="Platform" placeholder="native, esxi or kvm" data={PLATFORMS} {...bind("platform")} />
              <Autocomplete label="Storage" placeholder="nvme, pmem, …" data={STORAGE_KINDS} {...bind("storage")} />
            </SimpleGrid>
            <PairsInput
              {...LABELS}
              label="More labels"
              value={labels}
              onChange={setLabels}
              error={fieldErrors(upload.error).label}
            />
            <PairsInput {...ROLES} value={roles} onChange={setRoles} />
            <Radio.Group label="Make" {...bind("each")}>
              <Group mt={6}>
                <Radio value="false" label="One run of all files" />
                <Radio value="true" label="A run of each file" />
              </Group>
            </Radio.Group>
            <Folded title="Window and hints">
              <TextInput
                label="Measurement window"
                placeholder="5m..35m"
                description="Counted from the start of each file. It keeps warm-up out of the means."
                {...bind("window")}
              />
              <PairsInput {...HINTS} value={hints} onChange={setHints} />
            </Folded>
            <ErrorCallout error={upload.error} />
            {upload.isPending && <Progress aria-label="Upload progress" value={Math.round(sent * 100)} />}
            <Button type="submit" size="md" disabled={!files.length} loading={upload.isPending}>
              {files.length ? `Upload ${count(files.length, "file")}` : "Upload"}
            </Button>
          </Section>
        </Grid.Col>
      </Grid>
    </Form>
  );
}
