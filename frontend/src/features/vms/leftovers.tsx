import { Group, Stack, Text } from "@mantine/core";
import { api, unwrap } from "@/api/client";
import type { Schemas } from "@/api/types";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { Section } from "@/components/ui/page";
import { Aside } from "@/components/ui/values";
import { useIsAdmin } from "@/features/accounts/queries";
import { bytes } from "@/features/hosts/facts";
import { useJob } from "@/features/hosts/queries";
import { listed } from "@/lib/words";
import { JobProgress } from "./job-progress";
import { atHost } from "./queries";

function Leftover({ host, leftover }: { host: string; leftover: Schemas["Leftover"] }) {
  const admin = useIsAdmin();
  const { id, kind, name, size_bytes } = leftover;
  const removal = useJob(() =>
    unwrap(api.POST("/api/v1/hosts/{host}/leftovers/remove", { ...atHost(host), body: { id } })),
  );
  return (
    <Stack gap="xs">
      <Group justify="space-between" wrap="nowrap">
        <div style={{ overflowWrap: "anywhere" }}>
          <Text fw={500}>{name}</Text>
          <Aside>{listed(kind === "vm" ? "VM" : id, bytes(size_bytes))}</Aside>
        </div>
        {admin && (
          <ConfirmButton
            small
            label="Destroy"
            question={`Destroy ${name}?`}
            consequence={`${kind === "vm" ? "The VM and its disks are" : "The file is"} deleted from the host. This cannot be undone.`}
            action={removal.action}
          />
        )}
      </Group>
      <JobProgress job={removal.job} />
    </Stack>
  );
}

export function Leftovers({ host, leftovers }: { host: string; leftovers: Schemas["Leftover"][] }) {
  if (!leftovers.length) return null;
  return (
    <Section title="Leftovers" about="pmemdash made these, and they belong to no target.">
      {leftovers.map((leftover) => (
        <Leftover key={leftover.id} host={host} leftover={leftover} />
      ))}
    </Section>
  );
}
