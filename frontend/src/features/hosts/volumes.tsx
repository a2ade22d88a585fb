import { Button, Group, Modal, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { ErrorCallout } from "@/components/ui/callout";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { DataTable } from "@/components/ui/data-table";
import { IconPlus } from "@/components/ui/icons";
import { LabelList } from "@/components/ui/labels";
import { Empty, Section } from "@/components/ui/page";
import { Aside } from "@/components/ui/values";
import { useIsAdmin } from "@/features/accounts/queries";
import { describeVolume } from "./facts";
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
        consequence="Benchmarks may no longer write to it, and that includes queued runs. Nothing on the host is touched."
        action={remove}
      />
    </Group>
  );
}

export function Volumes({ target }: { target: Schemas["TargetOut"] }) {
  const admin = useIsAdmin();
  const [adding, { open, close }] = useDisclosure();
  return (
    <Section
      title="Volumes"
      about="Benchmarks write only to these."
      actions={
        admin && (
          <Button
            variant={target.volumes.length ? "default" : "filled"}
            size="xs"
            leftSection={<IconPlus size={14} />}
            onClick={open}
          >
            Add a volume
          </Button>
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
              cell: ({ path, kind, facts }) => (
                <>
                  <Text ff="monospace" size="xs">
                    {path}
                  </Text>
                  <Aside>{[kind === "device" && "raw device", describeVolume(facts)].filter(Boolean).join(", ")}</Aside>
                  {facts?.problem && (
                    <Text size="xs" c="var(--mantine-color-error)">
                      {facts.problem}
                    </Text>
                  )}
                </>
              ),
            },
            { title: "Label", minWidth: 150, cell: ({ storage }) => <LabelList labels={{ storage }} /> },
            admin && {
              title: "Actions",
              header: null,
              cell: (volume) => <Actions target={target.id} volume={volume} />,
            },
          ]}
        />
      ) : (
        <Empty title="No volume yet" about="A host takes runs once an admin has allowed a directory or a DAX device." />
      )}
      <Modal opened={adding} onClose={close} title={`Add a volume to ${target.name}`}>
        <VolumeForm target={target.id} onDone={close} />
      </Modal>
    </Section>
  );
}
