import { MultiSelect, NativeSelect, SimpleGrid } from "@mantine/core";
import { useQueries, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Schemas } from "@/api/types";
import { Folded } from "@/components/ui/page";
import { PairsInput } from "@/components/ui/pairs-input";
import { databasesQuery } from "@/features/databases/queries";
import { targetChoice } from "@/features/hosts/choices";
import { hostsQuery, type Target } from "@/features/hosts/queries";
import { workloadsQuery } from "@/features/launch/queries";
import { withChosen } from "@/lib/choices";
import { filledPairs, type Pair } from "@/lib/labels";
import { type Bindings, namesIn } from "./bindings";

interface Props {
  slots: Schemas["SlotOut"][];
  targets: Target[];
  value: Bindings;
  errors: Record<string, string | undefined>;
  onChange: (bindings: Bindings) => void;
}

const byName = (all: { name: string }[] = []) =>
  [...new Set(all.map(({ name }) => name))].map((name) => ({ value: name, label: name }));

const isVolume = ([key]: Pair) => key.includes(".");

function VolumeBindings({ slots, value, errors, onChange }: Props) {
  const [rows, setRows] = useState(Object.entries(value).filter(isVolume));
  const [startsOpen] = useState(rows.length > 0);
  const error = rows.map(([key]) => key.includes(".") && errors[`bindings.${key.trim()}`]).find(Boolean);
  const stray = filledPairs(rows).find(([key]) => !slots.some(({ name }) => key.startsWith(`${name}.`)));
  function change(changed: Pair[]) {
    setRows(changed);
    const names = Object.entries(value).filter((pair) => !isVolume(pair));
    onChange(Object.fromEntries([...names, ...filledPairs(changed).filter(isVolume)]));
  }
  return (
    <Folded title="Choose volumes" open={startsOpen}>
      <PairsInput
        noun="volume"
        label="Volumes"
        description="A case takes the volume that has the storage it asks for. Name another one here."
        parts={["slot.storage", "volume"]}
        examples={[`${slots[0]?.name}.nvme`, "ssd1"]}
        value={rows}
        error={stray ? "Begin each row with the name of a slot and a dot." : error || undefined}
        onChange={change}
      />
    </Folded>
  );
}

/** A picker for each of a plan's slots, by its kind. */
export function SlotFields(props: Props) {
  const { slots, targets, value, errors, onChange } = props;
  const has = (kind: string) => slots.some((slot) => slot.kind === kind);
  const bound = slots.filter(({ kind }) => kind.startsWith("target")).flatMap(({ name }) => namesIn(value[name]));
  const hosts = useQuery({ ...hostsQuery, enabled: has("host") }).data;
  const workloads = useQuery({ ...workloadsQuery, enabled: has("command") }).data;
  const databases = useQueries({ queries: (has("database") ? [...new Set(bound)] : []).map(databasesQuery) });
  const kinds: Record<string, { choices: { value: string; label: string }[]; lacking: string }> = {
    host: { choices: byName(hosts), lacking: "Register a host first" },
    database: {
      choices: byName(databases.flatMap(({ data }) => data ?? [])),
      lacking: bound.length ? "Add a database on the target's page first" : "Pick a target first",
    },
    command: { choices: byName(workloads?.filter((one) => one.custom)), lacking: "Define one under Commands first" },
  };
  return (
    <>
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        {slots.map(({ name, kind, description, optional }) => {
          const { choices, lacking } = kinds[kind] ?? { choices: targets.map(targetChoice), lacking: "No target yet" };
          const shared = { label: name, description, withAsterisk: !optional, error: errors[`bindings.${name}`] };
          const none = choices.length ? (optional ? "Leave it out" : `Pick a ${kind}`) : lacking;
          return kind === "targets" ? (
            <MultiSelect
              key={name}
              {...shared}
              searchable
              placeholder={value[name] ? undefined : "Pick targets, in order"}
              data={choices}
              value={namesIn(value[name])}
              onChange={(names) => onChange({ ...value, [name]: names.join(",") })}
            />
          ) : (
            <NativeSelect
              key={name}
              {...shared}
              data={withChosen(choices, value[name] ?? "", none)}
              value={value[name] ?? ""}
              onChange={(event) => onChange({ ...value, [name]: event.target.value })}
            />
          );
        })}
      </SimpleGrid>
      <VolumeBindings {...props} />
    </>
  );
}
