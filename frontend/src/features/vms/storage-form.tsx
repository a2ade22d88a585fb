import { Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, fieldErrors, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { ErrorCallout } from "@/components/ui/callout";
import { errorBeyond, Form, Submit } from "@/components/ui/form";
import { Loaded } from "@/components/ui/loaded";
import type { Target } from "@/features/hosts/queries";
import { atTarget, type Inventory, inventoryQuery } from "./queries";
import { type Kind, newStorage, obstacleTo, storageRequest } from "./storage";
import { STORAGE_FIELDS, StorageFields, StorageKinds } from "./storage-fields";

interface Props {
  target: Target;
  onDone: () => void;
}

function Draft({ target, inventory, onDone }: Props & { inventory: Inventory }) {
  const place = { inventory, platform: target.platform };
  const fresh = (kind: Kind) =>
    newStorage(
      kind,
      inventory,
      target.volumes.map((volume) => volume.name),
    );
  const [storage, setStorage] = useState(() => fresh(obstacleTo("pmem", inventory, target.platform) ? "nvme" : "pmem"));
  const add = useAction(
    (body: Schemas["StorageIn"]) =>
      unwrap(api.POST("/api/v1/targets/{target}/storage", { ...atTarget(target.id), body })),
    ["hosts"],
  );
  return (
    <Form onSubmit={() => add.mutate(storageRequest(storage), { onSuccess: onDone })}>
      <StorageKinds
        {...place}
        chosen={storage.kind}
        onPick={(kind) => {
          setStorage({ ...fresh(kind), size: storage.size });
          add.reset();
        }}
      />
      <StorageFields
        {...place}
        value={storage}
        onChange={setStorage}
        errorAt={(field) => fieldErrors(add.error)[field]}
      />
      <Text c="dimmed">The VM is shut down for this, and started again.</Text>
      <ErrorCallout error={errorBeyond(add.error, STORAGE_FIELDS)} />
      <Submit loading={add.isPending}>Add storage</Submit>
    </Form>
  );
}

/** Gives a guest a new device. */
export function StorageForm(props: Props) {
  const inventory = useQuery(inventoryQuery(props.target.host));
  return <Loaded query={inventory}>{(found) => <Draft {...props} inventory={found} />}</Loaded>;
}
