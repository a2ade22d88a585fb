import { Button, Fieldset, NativeSelect, SimpleGrid, Stack, Text, TextInput } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { api, fieldErrors, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { ErrorCallout } from "@/components/ui/callout";
import { errorBeyond, Form, Submit, useFields } from "@/components/ui/form";
import { bytes } from "@/features/hosts/facts";
import { LoginFields, loginRequest, loginValues } from "@/features/hosts/login-fields";
import type { Host } from "@/features/hosts/queries";
import { valueName } from "@/lib/labels";
import { listed } from "@/lib/words";
import { atHost, type Inventory } from "./queries";
import { datastoreChoice, newStorage, ordinaryDatastores, type Storage, storageRequest } from "./storage";
import { STORAGE_FIELDS, StorageFields, StorageKinds } from "./storage-fields";

const numberOf = (text: string) => (text === "" ? null : Number(text));

export function VmForm({ host, inventory }: { host: Host; inventory: Inventory }) {
  const navigate = useNavigate();
  const create = useAction(
    (body: Schemas["VmIn"]) => unwrap(api.POST("/api/v1/hosts/{host}/vms", { ...atHost(host.id), body })),
    ["hosts"],
  );
  const templates = inventory.vms
    .filter((vm) => vm.power === "off")
    .sort((one, other) => Number(other.is_template) - Number(one.is_template));
  const fields = useFields(
    {
      name: "",
      template: templates[0]?.name ?? "",
      image: "",
      vcpus: "",
      memory: "",
      numa_node: "",
      datastore: "",
      ...loginValues("login"),
    },
    create.error,
  );
  const { values, bind } = fields;
  const [volumes, setVolumes] = useState<Storage[]>([]);
  const place = { inventory, platform: host.kind };
  const template = templates.find((vm) => vm.name === values.template);
  const fromImage = host.kind === "kvm" && !values.template;

  // A refusal for want of room does not say which volume it means, so it stands at a field only if there is one.
  const pathsOf = (index: number, field: string) => [
    `volumes.${index}.${field}`,
    ...(field === "storage" ? [`volumes.${index}`] : []),
    ...(volumes.length === 1 && !(field in values) ? [field] : []),
  ];
  const placed = volumes.flatMap((_, index) => STORAGE_FIELDS.flatMap((field) => pathsOf(index, field)));
  function changeList(list: Storage[]) {
    setVolumes(list);
    create.reset();
  }
  const submit = () =>
    create.mutate(
      {
        name: values.name,
        ...(fromImage ? { image: values.image } : { template: values.template }),
        vcpus: numberOf(values.vcpus),
        memory: values.memory || null,
        numa_node: numberOf(values.numa_node),
        datastore: values.datastore || null,
        login: host.guest_login ? null : loginRequest("login", values),
        volumes: volumes.map(storageRequest),
      },
      { onSuccess: (_, { name }) => void navigate({ to: "/targets/$target", params: { target: name } }) },
    );
  return (
    <Form onSubmit={submit}>
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm" verticalSpacing="sm">
        <TextInput label="VM name" required data-autofocus placeholder="bench-1" {...bind("name")} />
        <NativeSelect
          label="Made from"
          required={host.kind !== "kvm"}
          description={!templates.length && "The host has no template, and no VM that is powered off."}
          data={[
            ...new Set(templates.map((vm) => vm.name)),
            ...(host.kind === "kvm" ? [{ value: "", label: "A disk image" }] : []),
          ]}
          {...bind("template")}
        />
      </SimpleGrid>
      {fromImage && (
        <TextInput
          label="Disk image"
          required
          placeholder="/var/lib/libvirt/images/base.qcow2"
          description="Its path on the host. It is never written."
          {...bind("image")}
        />
      )}
      <SimpleGrid cols={2} spacing="sm" verticalSpacing="sm">
        <TextInput
          label="vCPUs"
          type="number"
          min={1}
          placeholder={template?.vcpus ? `${template.vcpus}, as the template` : ""}
          description={inventory.hardware.threads && `The host has ${inventory.hardware.threads}.`}
          {...bind("vcpus")}
        />
        <TextInput
          label="Memory"
          placeholder={template?.memory_bytes ? `${bytes(template.memory_bytes)}, as the template` : ""}
          description={`Such as 4g.${inventory.free_memory_bytes === null ? "" : ` ${bytes(inventory.free_memory_bytes)} is free.`}`}
          {...bind("memory")}
        />
        <NativeSelect
          label="NUMA node"
          data={[
            { value: "", label: "Not pinned" },
            ...inventory.hardware.numa.map(({ id, cpus }) => ({
              value: String(id),
              label: listed(`Node ${id}`, cpus && `CPU ids ${cpus}`),
            })),
          ]}
          {...bind("numa_node")}
        />
        <NativeSelect
          label="System disk on"
          data={[{ value: "", label: "The default" }, ...ordinaryDatastores(inventory, host.kind).map(datastoreChoice)]}
          {...bind("datastore")}
        />
      </SimpleGrid>
      {volumes.map((volume, index) => (
        <Fieldset key={index} legend={valueName("storage", volume.kind, { platform: host.kind })}>
          <StorageFields
            {...place}
            value={volume}
            onChange={(changed) => setVolumes(volumes.with(index, changed))}
            errorAt={(field) =>
              pathsOf(index, field)
                .map((path) => fieldErrors(create.error)[path])
                .find(Boolean)
            }
          />
          <Button variant="default" size="compact-xs" mt="sm" onClick={() => changeList(volumes.toSpliced(index, 1))}>
            Leave out
          </Button>
        </Fieldset>
      ))}
      <Stack gap={6}>
        <Text fw={500}>{volumes.length ? "Add more storage" : "Add storage to benchmark"}</Text>
        <StorageKinds
          {...place}
          onPick={(kind) =>
            changeList([
              ...volumes,
              newStorage(
                kind,
                inventory,
                volumes.map(({ name }) => name),
              ),
            ])
          }
        />
      </Stack>
      {!host.guest_login && (
        <Fieldset legend="Login in the guest">
          <LoginFields place="login" fields={fields} />
        </Fieldset>
      )}
      <ErrorCallout error={errorBeyond(create.error, [...Object.keys(values), ...placed])} />
      <Submit loading={create.isPending}>Create and start</Submit>
    </Form>
  );
}
