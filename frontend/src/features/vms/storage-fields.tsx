import { Button, Checkbox, Group, NativeSelect, SimpleGrid, Stack, TextInput } from "@mantine/core";
import { ErrorCallout, Message } from "@/components/ui/callout";
import { StorageDot } from "@/components/ui/labels";
import { Aside } from "@/components/ui/values";
import { bytes } from "@/features/hosts/facts";
import { valueName } from "@/lib/labels";
import { type Inventory, limitOn } from "./queries";
import {
  datastoreChoice,
  type Kind,
  KINDS,
  type Layout,
  layoutsOf,
  obstacleTo,
  onPmem,
  ordinaryDatastores,
  type Storage,
} from "./storage";

interface Place {
  inventory: Inventory;
  platform: string;
}

/** A button for each kind. Those that the host cannot give are disabled, with the reason. */
export function StorageKinds({
  inventory,
  platform,
  chosen,
  onPick,
}: Place & { chosen?: Kind; onPick: (kind: Kind) => void }) {
  const obstacle = obstacleTo("pmem", inventory, platform);
  return (
    <Stack gap={6}>
      <Group gap={6} role="group" aria-label="Storage kinds">
        {(Object.keys(KINDS) as Kind[]).map((kind) => (
          <Button
            key={kind}
            size="xs"
            variant={kind === chosen ? "filled" : "default"}
            aria-pressed={chosen && kind === chosen}
            leftSection={<StorageDot storage={kind} />}
            title={KINDS[kind]}
            disabled={Boolean(obstacleTo(kind, inventory, platform))}
            onClick={() => onPick(kind)}
          >
            {valueName("storage", kind, { platform })}
          </Button>
        ))}
      </Group>
      {obstacle && (
        <Aside>
          <Message>{obstacle}</Message>
        </Aside>
      )}
    </Stack>
  );
}

export const STORAGE_FIELDS = ["name", "size", "filesystem", "datastore", "emulate", "storage"];

interface Props extends Place {
  value: Storage;
  onChange: (value: Storage) => void;
  errorAt: (field: string) => string | undefined;
}

export function StorageFields({ inventory, platform, value, onChange, errorAt }: Props) {
  const pmem = onPmem(value.kind);
  const real = pmem && !value.emulate;
  const noPmem = limitOn(inventory, "pmem");
  const datastores = real
    ? inventory.datastores.filter((one) => one.medium === "pmem")
    : ordinaryDatastores(inventory, platform);
  const chosen = datastores.find((one) => one.name === value.datastore);
  const free = bytes(real ? inventory.hardware.pmem.free_bytes : chosen?.free_bytes);
  const unfit = errorAt("storage");
  return (
    <Stack gap="sm">
      <Aside>{KINDS[value.kind]}</Aside>
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm" verticalSpacing="sm">
        <TextInput
          label="Size"
          required
          placeholder="Such as 16g"
          description={free && `${free} ${real ? "of PMEM " : ""}is free.`}
          value={value.size}
          error={errorAt("size")}
          onChange={(event) => onChange({ ...value, size: event.target.value })}
        />
        <NativeSelect
          label="Prepared as"
          data={layoutsOf(value.kind)}
          description={value.layout.includes("dax") && "iostat cannot see I/O that goes through DAX."}
          value={value.layout}
          error={errorAt("filesystem")}
          onChange={(event) => onChange({ ...value, layout: event.target.value as Layout })}
        />
        <TextInput
          label="Volume name"
          required
          value={value.name}
          error={errorAt("name")}
          onChange={(event) => onChange({ ...value, name: event.target.value })}
        />
        <NativeSelect
          label="Datastore"
          data={[{ value: "", label: real ? "The host's PMEM" : "The default" }, ...datastores.map(datastoreChoice)]}
          value={value.datastore}
          error={errorAt("datastore")}
          onChange={(event) => onChange({ ...value, datastore: event.target.value })}
        />
      </SimpleGrid>
      {pmem && platform === "kvm" && (
        <Checkbox
          label="Emulate PMEM on ordinary storage, and mark its runs as emulated"
          description={noPmem && <Message>{noPmem}</Message>}
          required={Boolean(noPmem)}
          checked={value.emulate}
          error={errorAt("emulate")}
          onChange={(event) => onChange({ ...value, emulate: event.target.checked, datastore: "" })}
        />
      )}
      <ErrorCallout error={unfit ? new Error(unfit) : null} />
    </Stack>
  );
}
