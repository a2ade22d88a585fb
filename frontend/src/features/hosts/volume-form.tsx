import { Autocomplete, NativeSelect, SimpleGrid, TextInput } from "@mantine/core";
import { api, fieldErrors, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { Form, Submit, useFields } from "@/components/ui/form";
import { STORAGE_KINDS } from "@/lib/labels";

const EXAMPLES = {
  linux: { directory: "/mnt/pmem0", device: "/dev/nvme1n1 or /dev/dax0.0" },
  windows: { directory: "F:\\data", device: "\\\\.\\PhysicalDrive2" },
};

export function VolumeForm({ target, windows, onDone }: { target: string; windows?: boolean; onDone: () => void }) {
  const add = useAction(
    (body: Schemas["VolumeIn"]) =>
      unwrap(api.POST("/api/v1/targets/{target}/volumes", { params: { path: { target } }, body })),
    ["hosts"],
  );
  const { values, bind, otherError } = useFields(
    { name: "", kind: "directory", path: "", storage: "", confirm_overwrite: "" },
    add.error,
  );
  const device = values.kind === "device";
  const confirmed = values.path.trim() !== "" && values.confirm_overwrite.trim() === values.path.trim();
  const wholeError = fieldErrors(add.error).body;
  function submit() {
    const confirm_overwrite = device ? values.confirm_overwrite.trim() : null;
    add.mutate({ ...values, kind: device ? "device" : "directory", confirm_overwrite }, { onSuccess: onDone });
  }
  return (
    <Form onSubmit={submit}>
      <NativeSelect
        label="Kind"
        data={[
          { value: "directory", label: "Directory" },
          { value: "device", label: "Raw device" },
        ]}
        {...bind("kind")}
      />
      <TextInput
        label="Path"
        required
        data-autofocus
        placeholder={EXAMPLES[windows ? "windows" : "linux"][device ? "device" : "directory"]}
        description={!device && "Each run writes in a sub-folder of its own, and removes it afterwards."}
        {...bind("path")}
      />
      <SimpleGrid cols={2}>
        <TextInput label="Volume name" required placeholder="pmem0" {...bind("name")} />
        <Autocomplete
          label="Storage"
          required
          description="The label that its runs get."
          data={STORAGE_KINDS}
          {...bind("storage")}
        />
      </SimpleGrid>
      {device && (
        <Callout tone="warning" title="Benchmarks destroy all that this device holds">
          <TextInput label="Type its path again to allow that" autoComplete="off" {...bind("confirm_overwrite")} />
        </Callout>
      )}
      <ErrorCallout error={wholeError ? new Error(wholeError) : otherError} />
      <Submit color={device ? "red.9" : undefined} disabled={device && !confirmed} loading={add.isPending}>
        Allow benchmarks to write here
      </Submit>
    </Form>
  );
}
