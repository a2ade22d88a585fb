import { Button, Group, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { ErrorCallout } from "@/components/ui/callout";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { DataTable } from "@/components/ui/data-table";
import { DialogButton } from "@/components/ui/dialog-button";
import { IconPlus } from "@/components/ui/icons";
import { LabelList, StorageDot } from "@/components/ui/labels";
import { Empty, Section } from "@/components/ui/page";
import { Aside } from "@/components/ui/values";
import { useIsAdmin } from "@/features/accounts/queries";
import { listed } from "@/lib/words";
import { bytes, describeVolume } from "./facts";
import { VolumeForm } from "./volume-form";

const ROUTE = "/api/v1/targets/{target}/volumes/{volume}";

function Actions({ target, volume }: { target: string; volume: Schemas["VolumeOut"] }) {
  const params = { path: { target, volume: volume.name } };
  const makeDefault = useAction(() => unwrap(api.PATCH(ROUTE, { params, body: { is_default: true } })), ["hosts"]);
  const remove = useAction(() => unwrap(api.DELETE(ROUTE, { params })), ["hosts"]);
  return (
    <Group gap={6} justify="flex-end" wrap="nowrap">
      <ErrorCallout error={makeDefault.error} />
      {!volume.is_default && (
        <Button
          variant="default"
          size="compact-xs"
          loading={makeDefault.isPending}
          onClick={() => makeDefault.mutate()}
        >
          Make default
        </Button>
      )}
      <ConfirmButton
        small
        label="Remove"
        question={`Remove the volume ${volume.name}?`}
        consequence={
          volume.provision
            ? "Its device is taken from the VM and deleted, with all that it holds. A VM that is running is shut down for this, and started again."
            : "Benchmarks may no longer write to it, and that includes queued runs. Nothing on the host is touched."
        }
        action={remove}
      />
    </Group>
  );
}

export function VolumeNames({ volumes }: { volumes: Schemas["VolumeOut"][] }) {
  return (
    <Group gap="0 14px">
      {volumes.map(({ name, storage }) => (
        <span key={name}>
          <StorageDot storage={storage} /> {name}
        </span>
      ))}
    </Group>
  );
}

interface Props {
  target: Schemas["TargetOut"];
  /** Both are for admins. */
  note?: ReactNode;
  moreActions?: ReactNode;
}

export function Volumes({ target, note, moreActions }: Props) {
  const admin = useIsAdmin();
  const guest = target.platform !== "native";
  return (
    <Section
      title="Volumes"
      about={<>Benchmarks write only to these. {admin && note}</>}
      actions={
        admin && (
          <>
            <DialogButton
              label={guest ? "Add an existing volume" : "Add a volume"}
              title={`Add a volume to ${target.name}`}
              variant={guest || target.volumes.length ? "default" : "filled"}
              size="xs"
              leftSection={<IconPlus size={14} />}
            >
              {(close) => <VolumeForm target={target.id} windows={target.system === "windows"} onDone={close} />}
            </DialogButton>
            {moreActions}
          </>
        )
      }
    >
      {target.volumes.length ? (
        <DataTable
          name="volumes"
          rows={target.volumes}
          rowKey={(volume) => volume.name}
          columns={[
            {
              title: "Name",
              cell: (volume) => (
                <>
                  <Text fw={500} style={{ overflowWrap: "normal" }}>
                    {volume.name}
                  </Text>
                  {volume.is_default && <Aside>default</Aside>}
                </>
              ),
            },
            {
              title: "Path",
              minWidth: 180,
              cell: ({ path, kind, facts, provision }) => (
                <>
                  <Text ff="monospace" size="xs">
                    {path}
                  </Text>
                  <Aside>
                    {listed(
                      kind === "device" && "raw device",
                      bytes(provision?.spec.size_bytes),
                      provision?.ready === false && "not prepared yet",
                      describeVolume(facts),
                    )}
                  </Aside>
                  {facts?.problem && (
                    <Text size="xs" c="var(--mantine-color-error)">
                      {facts.problem}
                    </Text>
                  )}
                </>
              ),
            },
            {
              title: "Label",
              minWidth: 150,
              cell: ({ storage }) => <LabelList labels={{ storage }} context={{ platform: target.platform }} />,
            },
            admin && {
              title: "Actions",
              header: null,
              cell: (volume) => <Actions target={target.id} volume={volume} />,
            },
          ]}
        />
      ) : (
        <Empty title="No volume yet" about="It takes runs once an admin has allowed a directory or a device." />
      )}
    </Section>
  );
}
