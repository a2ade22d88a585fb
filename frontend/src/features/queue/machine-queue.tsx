import { Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { DataTable } from "@/components/ui/data-table";
import { DialogButton } from "@/components/ui/dialog-button";
import { TextLink } from "@/components/ui/links";
import { Loaded } from "@/components/ui/loaded";
import { Section } from "@/components/ui/page";
import { Aside, Status } from "@/components/ui/values";
import { useIsAdmin, useIsMember } from "@/features/accounts/queries";
import { count } from "@/lib/numbers";
import { listed } from "@/lib/words";
import { MaintenanceForm, ReserveForm } from "./forms";
import { type Entry, type Machine, queueQuery } from "./queries";
import { ReservationCallout } from "./reservations";
import { When } from "./when";

const estimate = (at: string | null) => (at ? <When at={at} /> : "Unknown");

function What({ entry }: { entry: Entry }) {
  if (entry.kind === "job") return entry.title;
  return (
    <>
      <TextLink to="/runs/$run" params={{ run: String(entry.number) }} fw={500}>
        Run {entry.number}
      </TextLink>{" "}
      {entry.title}
      <Aside>{listed(entry.study, entry.waiting_for)}</Aside>
    </>
  );
}

function End({ entry: { overdue, expected_end, plan } }: { entry: Entry }) {
  return (
    <>
      {overdue ? "Longer than estimated" : estimate(expected_end)}
      {plan && (
        <Aside>
          <TextLink to="/executions/$execution" params={{ execution: plan.execution_id }} underline="always">
            Whole plan
          </TextLink>
          : {estimate(plan.expected_end)}
          {plan.manual_steps_left > 0 && `, plus ${count(plan.manual_steps_left, "manual step")}`}
        </Aside>
      )}
    </>
  );
}

export function MachineQueue({ machine, title, about }: { machine: Machine; title: string; about?: ReactNode }) {
  const [admin, member] = [useIsAdmin(), useIsMember()];
  const { holder, waiting, reservations } = machine;
  const [host = machine.machine] = machine.hosts;
  const maintenance = reservations.find((one) => one.kind === "maintenance");
  return (
    <Section
      title={title}
      about={about}
      actions={
        <>
          {admin && (
            <DialogButton label="Maintenance" title={`Maintenance of ${machine.machine}`} size="xs">
              {(close) => <MaintenanceForm host={host} current={maintenance} onDone={close} />}
            </DialogButton>
          )}
          {member && (
            <DialogButton label="Reserve" title={`Reserve ${machine.machine}`} size="xs">
              {(close) => <ReserveForm host={host} onDone={close} />}
            </DialogButton>
          )}
        </>
      }
    >
      {reservations.map((one) => (
        <ReservationCallout key={one.id} of={one} host={host} />
      ))}
      {holder || waiting.length ? (
        <DataTable
          name={`queue of ${machine.machine}`}
          rows={holder ? [holder, ...waiting] : waiting}
          rowKey={({ id }) => id}
          pageSize={10}
          columns={[
            {
              title: "Place",
              width: 90,
              cell: (entry) => (entry === holder ? <Status look="busy">Now</Status> : waiting.indexOf(entry) + 1),
            },
            { title: "What", minWidth: 200, cell: (entry) => <What entry={entry} /> },
            { title: "Person", width: 120, cell: ({ person }) => person },
            {
              title: "Estimated start",
              width: 150,
              cell: (entry) =>
                entry === holder ? (
                  <Aside>
                    Started <When at={entry.since} />
                  </Aside>
                ) : (
                  estimate(entry.expected_start)
                ),
            },
            { title: "Estimated end", width: 190, cell: (entry) => <End entry={entry} /> },
          ]}
        />
      ) : (
        <Text c="dimmed">Nothing runs or waits.</Text>
      )}
    </Section>
  );
}

export function HostQueue({ host }: { host: string }) {
  return (
    <Loaded query={useQuery(queueQuery(host))}>
      {({ machines }) => machines.map((one) => <MachineQueue key={one.machine} machine={one} title="Queue" />)}
    </Loaded>
  );
}
