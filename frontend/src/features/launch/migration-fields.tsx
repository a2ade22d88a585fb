import { Checkbox, NativeSelect, SimpleGrid, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ChangeEvent } from "react";
import { ErrorCallout } from "@/components/ui/callout";
import { Folded, Section } from "@/components/ui/page";
import { hostsQuery, type Target } from "@/features/hosts/queries";
import type { MigrationValues } from "./migration";

interface Props {
  target: Target;
  /** Null when the guest stays where it is. */
  values: MigrationValues | null;
  errors: Record<string, string | undefined>;
  onChange: (values: MigrationValues | null) => void;
}

const STORAGE = [
  { value: "auto", label: "Copy what is not shared" },
  { value: "shared", label: "Shared: move only memory" },
  { value: "copy", label: "Copy the disks" },
];

export function MigrationFields({ target, values, errors, onChange }: Props) {
  const hosts = useQuery(hostsQuery);
  const others = (hosts.data ?? [])
    .filter(({ kind, name }) => kind === target.platform && name !== target.host)
    .map(({ name }) => name);
  const to = values?.to ?? "";
  const bind = (name: keyof MigrationValues) => ({
    value: values?.[name] ?? "",
    error: errors[`migration.${name}`],
    onChange: (event: ChangeEvent<{ value: string }>) => onChange({ ...values, [name]: event.target.value }),
  });
  return (
    <Section title="Migration">
      <Checkbox
        label="Migrate during the run"
        description={`Moves the guest away from ${target.host} under load, and runs on until throughput has recovered.`}
        checked={values !== null}
        error={errors.migration}
        onChange={(event) => onChange(event.target.checked ? { to: others[0] ?? "" } : null)}
      />
      {values && (
        <>
          <ErrorCallout error={hosts.error} />
          <SimpleGrid cols={{ base: 1, xs: 2 }}>
            <NativeSelect
              label="Destination"
              description={hosts.data && !others.length && "Register a second host of this kind first."}
              data={others.includes(to) ? others : [{ value: to, label: to || "Choose…" }, ...others]}
              {...bind("to")}
            />
            <TextInput
              label="Start after"
              description="Seconds from the end of ramp-up."
              placeholder="A third of the runtime"
              inputMode="decimal"
              {...bind("after_s")}
            />
            <TextInput
              label="Migrations"
              description="With 2 it goes there and back."
              placeholder="1"
              inputMode="numeric"
              {...bind("count")}
            />
            <TextInput
              label="Deadline"
              description="Seconds until a migration is aborted."
              placeholder="3600"
              inputMode="decimal"
              {...bind("deadline_s")}
            />
            <NativeSelect label="Storage" data={STORAGE} {...bind("storage")} value={values.storage ?? "auto"} />
            {target.platform === "kvm" && (
              <>
                <TextInput
                  label="Bandwidth cap"
                  description="Bytes a second, such as 100m."
                  placeholder="None"
                  {...bind("bandwidth")}
                />
                <Checkbox
                  label="Auto-converge"
                  description="Slows a guest that dirties its memory faster than it is sent."
                  checked={values.auto_converge === "true"}
                  error={errors["migration.auto_converge"]}
                  onChange={(event) => onChange({ ...values, auto_converge: String(event.target.checked) })}
                />
              </>
            )}
          </SimpleGrid>
          <Folded
            title="Recovery and datastore"
            open={Boolean(values.datastore || errors["migration.datastore"] || errors["migration.recovery_limit_s"])}
          >
            <SimpleGrid cols={{ base: 1, xs: 2 }}>
              <TextInput
                label="Wait for recovery"
                description="Seconds at most, after each migration."
                placeholder="300"
                inputMode="decimal"
                {...bind("recovery_limit_s")}
              />
              <TextInput
                label="Datastore"
                description="Where copied disks go on the destination."
                placeholder="Automatic"
                {...bind("datastore")}
              />
            </SimpleGrid>
          </Folded>
        </>
      )}
    </Section>
  );
}
