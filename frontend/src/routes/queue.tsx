import { Group } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { ButtonLink, TextLink } from "@/components/ui/links";
import { Loaded } from "@/components/ui/loaded";
import { Card, Empty, Page } from "@/components/ui/page";
import { MachineQueue } from "@/features/queue/machine-queue";
import { type Machine, queueQuery } from "@/features/queue/queries";

function Hosts({ machine }: { machine: Machine }) {
  return (
    <Group gap="0 14px">
      {machine.hosts.map((host) => (
        <TextLink key={host} to="/hosts/$host" params={{ host }}>
          {host}
        </TextLink>
      ))}
    </Group>
  );
}

export default function QueuePage() {
  return (
    <Page title="Queue" about="A machine takes one run at a time. The times of runs are estimates, on your clock.">
      <Loaded query={useQuery(queueQuery())}>
        {({ machines }) =>
          machines.length ? (
            machines.map((one) => (
              <MachineQueue key={one.machine} machine={one} title={one.machine} about={<Hosts machine={one} />} />
            ))
          ) : (
            <Card>
              <Empty title="No hosts yet" actions={<ButtonLink to="/hosts">Go to the hosts</ButtonLink>} />
            </Card>
          )
        }
      </Loaded>
    </Page>
  );
}
