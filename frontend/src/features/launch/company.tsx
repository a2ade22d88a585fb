import { Button, Fieldset, Group, MultiSelect, NativeSelect, SimpleGrid, Stack, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import type { Schemas } from "@/api/types";
import { IconPlus } from "@/components/ui/icons";
import { Card, Folded } from "@/components/ui/page";
import { targetChoice } from "@/features/hosts/choices";
import { ParamFields } from "./param-fields";
import { paramsRequest } from "./params";
import { type Load, named, type Place, serverRequest, volumesOf } from "./place";
import { PlaceFields } from "./place-fields";

type Workload = Schemas["WorkloadOut"];
type Target = Schemas["TargetOut"];

/** The targets that take part in a run besides the first. */
export interface Company {
  together: Place[];
  neighbours: Load[];
  poweredOn: string[];
}

interface Known {
  workload?: Workload;
  workloads: Workload[];
  targets: Target[];
}

const unlessEmpty = <T,>(items: T[]) => (items.length ? items : undefined);

export function companyRequest(company: Company, { workload, workloads, targets }: Known) {
  return {
    together: unlessEmpty(company.together.map((place) => serverRequest(place, workload, targets))),
    neighbours: unlessEmpty(
      company.neighbours.map((load) => ({
        target: load.target,
        workload: load.workload,
        volumes: volumesOf(load, named(workloads, load.workload), named(targets, load.target)),
        params: paramsRequest(load.params, named(workloads, load.workload)),
      })),
    ),
    powered_on: unlessEmpty(company.poweredOn),
  };
}

function Member({ name, onRemove, children }: { name: string; onRemove: () => void; children: ReactNode }) {
  return (
    <Fieldset legend={name} miw={0}>
      <Stack>
        {children}
        <Button variant="default" size="compact-xs" w="fit-content" aria-label={`Remove ${name}`} onClick={onRemove}>
          Remove
        </Button>
      </Stack>
    </Fieldset>
  );
}

interface Props extends Known {
  first: Place;
  value: Company;
  errors: Record<string, string | undefined>;
  onChange: (company: Company) => void;
}

export function CompanyFields({ first, value, workload, workloads, targets, errors, onChange }: Props) {
  const { together, neighbours, poweredOn } = value;
  const [startsOpen] = useState(together.length + neighbours.length + poweredOn.length > 0);
  const busy = [first, ...together, ...neighbours].flatMap((place) => [place.target, place.client]);
  const free = targets.filter(({ name }) => !busy.includes(name));
  const spare = free.find(({ name }) => !poweredOn.includes(name));
  const next: Place = { target: spare?.name ?? first.target, volumes: {} };
  const guests = free.filter(({ platform }) => platform !== "native");
  const add = (label: string, change: Partial<Company>) => (
    <Button
      variant="default"
      size="xs"
      leftSection={<IconPlus size={14} />}
      onClick={() => onChange({ ...value, ...change })}
    >
      {label}
    </Button>
  );
  return (
    <Card>
      <Folded title="More targets and noisy neighbours" open={startsOpen}>
        <Text c="dimmed">
          More targets start the workload together, and their throughput is summed. A neighbour runs a load of its own
          beside them, which does not count.
        </Text>
        {together.map((place, row) => (
          <Member
            key={row}
            name={`Target ${row + 2}`}
            onRemove={() => onChange({ ...value, together: together.toSpliced(row, 1) })}
          >
            <SimpleGrid cols={{ base: 1, xs: 2 }}>
              <PlaceFields
                place={place}
                workload={workload}
                targets={targets}
                errorAt={(field) => errors[`together.${row}.${field}`]}
                onChange={(changed) => onChange({ ...value, together: together.with(row, changed) })}
              />
            </SimpleGrid>
          </Member>
        ))}
        {neighbours.map((load, row) => {
          const change = (part: Partial<Load>) =>
            onChange({ ...value, neighbours: neighbours.with(row, { ...load, ...part }) });
          const own = named(workloads, load.workload);
          const errorAt = (field: string) => errors[`neighbours.${row}.${field}`];
          return (
            <Member
              key={row}
              name={`Neighbour ${row + 1}`}
              onRemove={() => onChange({ ...value, neighbours: neighbours.toSpliced(row, 1) })}
            >
              <SimpleGrid cols={{ base: 1, xs: 2 }}>
                <NativeSelect
                  label="Workload"
                  data={workloads.map((one) => ({ value: one.name, label: one.title }))}
                  value={load.workload}
                  error={errorAt("workload")}
                  onChange={(event) => change({ workload: event.target.value, params: {} })}
                />
                <PlaceFields alone place={load} workload={own} targets={targets} errorAt={errorAt} onChange={change} />
              </SimpleGrid>
              {own && (
                <Folded
                  title="Parameters"
                  open={Object.keys(errors).some((field) => field.startsWith(`neighbours.${row}.params`))}
                >
                  <ParamFields
                    workload={own}
                    target={named(targets, load.target)}
                    values={load.params}
                    errorAt={errorAt}
                    onChange={(params) => change({ params })}
                  />
                </Folded>
              )}
            </Member>
          );
        })}
        <Group gap="xs">
          {add("Add a target", { together: [...together, next] })}
          {add("Add a neighbour", {
            neighbours: [...neighbours, { ...next, workload: workloads[0]?.name ?? "", params: {} }],
          })}
        </Group>
        {(guests.length > 0 || poweredOn.length > 0) && (
          <MultiSelect
            label="VMs to keep powered on"
            description="They are on, and idle, while it runs."
            searchable
            data={guests.map(targetChoice)}
            value={poweredOn}
            error={errors.powered_on}
            onChange={(names) => onChange({ ...value, poweredOn: names })}
          />
        )}
      </Folded>
    </Card>
  );
}
