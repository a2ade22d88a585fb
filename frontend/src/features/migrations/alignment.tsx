import { Button, Group, NativeSelect, SimpleGrid, TextInput } from "@mantine/core";
import { useState } from "react";
import type { Schemas } from "@/api/types";
import { ErrorCallout } from "@/components/ui/callout";
import { Form, useFields } from "@/components/ui/form";
import { Card, Folded } from "@/components/ui/page";
import { Aside } from "@/components/ui/values";
import { ForMembers } from "@/features/accounts/only";
import { useRunPatch } from "@/features/runs/queries";
import { isChanging } from "@/features/runs/status";
import { count } from "@/lib/numbers";
import { MigrationList } from "./migration-list";
import { parseTime, typedTime } from "./times";

type Props = { run: Schemas["RunDetail"] };

const NO_TIME = "Give seconds, or a time such as 2026-03-02 10:15:00.";

function Choices({ run }: Props) {
  const stored = run.user_migration;
  const save = useRunPatch(run.id, (migration: Schemas["RunPatch"]["migration"]) => ({ migration }));
  const logged = run.migrations.filter(({ id }) => id !== "typed");
  const [ids, setIds] = useState(stored?.ids);
  const [faults, setFaults] = useState<Record<string, string | false>>({});
  const { values, bind, otherError } = useFields(
    {
      "migration.offset_s": String(stored?.offset_s ?? ""),
      "migration.start": typedTime(stored?.start),
      "migration.end": typedTime(stored?.end),
      "migration.guest_clock": String(stored?.guest_clock ?? ""),
    },
    save.error,
  );
  const field = (name: "offset_s" | "start" | "end") => {
    const bound = bind(`migration.${name}`);
    return { ...bound, error: faults[name] || bound.error };
  };
  function submit() {
    const [start, end] = [parseTime(values["migration.start"]), parseTime(values["migration.end"])];
    const offset_s = values["migration.offset_s"].trim() ? Number(values["migration.offset_s"]) : null;
    const found = {
      offset_s: !Number.isFinite(offset_s ?? 0) && "Give seconds, such as -2.5.",
      start: !Number.isFinite(start ?? 0) && NO_TIME,
      end: !Number.isFinite(end ?? 0) && NO_TIME,
    };
    setFaults(found);
    const guest_clock = values["migration.guest_clock"] ? values["migration.guest_clock"] === "true" : null;
    if (!Object.values(found).some(Boolean)) save.mutate({ ids, offset_s, start, end, guest_clock });
  }
  const taken = run.migrations.find((one) => one.guest_clock !== null)?.guest_clock;
  const automatic = taken === undefined || stored?.guest_clock != null ? "" : taken ? " (yes)" : " (no)";
  return (
    <Form onSubmit={submit}>
      {logged.length > 0 && (
        <>
          <Aside>The figures of the ticked migrations count in comparisons.</Aside>
          <MigrationList
            migrations={logged}
            chosen={ids ?? logged.filter((one) => one.counts).map(({ id }) => id)}
            onChange={setIds}
          />
        </>
      )}
      <SimpleGrid cols={{ base: 1, xs: 2, lg: 4 }} spacing="sm">
        <TextInput
          label="Start"
          placeholder={logged.length ? "From the logs" : "120"}
          description="Seconds into the throughput's recording, or a date and time on its clock."
          {...field("start")}
        />
        <TextInput label="End" placeholder={logged.length ? "From the logs" : "300"} {...field("end")} />
        {logged.length > 0 && (
          <TextInput
            label="Offset"
            placeholder="0"
            description="Seconds to add to the logs' times, to put them on the throughput's clock."
            {...field("offset_s")}
          />
        )}
        <NativeSelect
          label="Logged in the guest"
          description="A guest's clock stops at switch-over, so its log hides the gap."
          data={[
            { value: "", label: `Judge by the tool${automatic}` },
            { value: "true", label: "Yes: put the gap back" },
            { value: "false", label: "No: on another machine" },
          ]}
          {...bind("migration.guest_clock")}
        />
      </SimpleGrid>
      <ErrorCallout error={otherError} />
      <Group gap="xs">
        <Button size="xs" type="submit" loading={save.isPending || isChanging(run)}>
          Apply
        </Button>
        {stored && (
          <Button size="xs" variant="default" disabled={isChanging(run)} onClick={() => save.mutate(null)}>
            Go back to what the files say
          </Button>
        )}
      </Group>
    </Form>
  );
}

/** What a person knows about an upload's migrations: which count, and how their clocks line up. */
export function Alignment({ run }: Props) {
  const { length } = run.migrations;
  const [open] = useState(length > 1 || run.migrations.some((one) => !one.counts));
  const title = length > 1 ? `Choose from ${count(length, "migration")} and line them up` : "Line up the migration";
  return (
    <ForMembers>
      <Card>
        <Folded title={length ? title : "Mark a migration in this run"} open={open}>
          <Choices key={JSON.stringify(run.user_migration)} run={run} />
        </Folded>
      </Card>
    </ForMembers>
  );
}
