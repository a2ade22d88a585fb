import {
  Autocomplete,
  Button,
  Checkbox,
  Code,
  Group,
  Input,
  NativeSelect,
  SimpleGrid,
  Stack,
  TextInput,
} from "@mantine/core";
import { useMemo } from "react";
import { Folded, Section } from "@/components/ui/page";
import { PairsInput } from "@/components/ui/pairs-input";
import { Aside } from "@/components/ui/values";
import { LABELS } from "@/features/runs/pair-kinds";
import { RolesInput } from "@/features/runs/roles-input";
import { StudyInput } from "@/features/studies/study-inputs";
import { PLATFORMS, STORAGE_KINDS } from "@/lib/labels";
import { count } from "@/lib/numbers";
import type { Entry } from "./inspection";
import { proposePattern } from "./propose-pattern";
import { faultsOf, type Rules } from "./rules";

const GROUPINGS = [
  { value: "folder", label: "A run for each folder" },
  { value: "file", label: "A run for each file" },
  { value: "labels", label: "A run for each set of labels" },
];

interface Props {
  entries: Entry[];
  rules: Rules;
  onChange: (rules: Rules) => void;
  /** The server's refusals, by field. */
  errors: Record<string, string>;
}

export function RulesForm({ entries, rules, onChange, errors }: Props) {
  const set = (changed: Partial<Rules>) => onChange({ ...rules, ...changed });
  const { example, proposal, devices, unreadable } = useMemo(() => {
    const paths = entries.filter((entry) => !entry.error).map((entry) => entry.name);
    return {
      example: paths.reduce(
        (best, path) => (path.split("/").length > best.split("/").length ? path : best),
        paths[0] ?? "",
      ),
      proposal: proposePattern(paths),
      devices: [...new Set(entries.flatMap((entry) => entry.devices ?? []))],
      unreadable: entries.filter((entry) => entry.error && entry.sha256).length,
    };
  }, [entries]);
  const faults = faultsOf(rules);
  const inPattern = (name: string) => rules.pattern.toLowerCase().includes(`{${name}}`);
  const common = (name: "platform" | "storage", examples: string) => ({
    placeholder: inPattern(name) ? "From the path" : examples,
    description: inPattern(name) && rules[name] ? "The path wins over this." : undefined,
    value: rules[name],
    onChange: (value: string) => set({ [name]: value }),
  });
  return (
    <Section title="What they measured">
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <StudyInput
          required={!inPattern("study")}
          placeholder={inPattern("study") ? "From the path" : undefined}
          value={rules.study}
          error={errors.study}
          onChange={(study) => set({ study })}
        />
        <NativeSelect
          label="Make"
          description="A benchmark’s file and the iostat or perfmon beside it belong in one run."
          data={GROUPINGS}
          value={rules.group}
          onChange={(event) => set({ group: event.target.value as Rules["group"] })}
        />
        <Stack gap={6}>
          <TextInput
            label="Labels from paths"
            placeholder="{platform}/{storage}/*.json"
            description="It matches the end of a path. Each {name} becomes a label, such as {machine}; {study} and {date} set the study and the date."
            styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)" } }}
            spellCheck={false}
            value={rules.pattern}
            error={errors.pattern}
            onChange={(event) => set({ pattern: event.target.value })}
          />
          {example && (
            <Aside>
              One of your paths: <Code style={{ overflowWrap: "anywhere" }}>{example}</Code>
            </Aside>
          )}
          {proposal && !rules.pattern && (
            <Button variant="light" size="xs" w="fit-content" maw="100%" onClick={() => set({ pattern: proposal })}>
              Use {proposal}
            </Button>
          )}
        </Stack>
        <Stack gap="sm">
          <SimpleGrid cols={2} spacing="sm">
            <Autocomplete label="Platform" data={PLATFORMS} {...common("platform", "native, esxi or kvm")} />
            <Autocomplete label="Storage" data={STORAGE_KINDS} {...common("storage", "nvme, pmem, …")} />
          </SimpleGrid>
          <PairsInput
            {...LABELS}
            label="More labels for every run"
            value={rules.labels}
            error={faults.labels}
            onChange={(labels) => set({ labels })}
          />
        </Stack>
      </SimpleGrid>
      {devices.length + rules.roles.length > 0 && (
        <RolesInput devices={devices} value={rules.roles} onChange={(roles) => set({ roles })} />
      )}
      <Folded title={`Measurement window${rules.start || rules.end ? `: ${rules.start || 0} to ${rules.end}` : ""}`}>
        <Group gap="sm">
          <TextInput
            label="Start"
            placeholder="5m"
            w={120}
            value={rules.start}
            onChange={(event) => set({ start: event.target.value })}
          />
          <TextInput
            label="End"
            placeholder="35m"
            w={120}
            value={rules.end}
            onChange={(event) => set({ end: event.target.value })}
          />
        </Group>
        {faults.window && <Input.Error>{faults.window}</Input.Error>}
        <Aside>
          Counted from the start of each collector’s file, to keep warm-up out of its means. Without one, the
          benchmark’s own times are used. You can also drag it on a run’s chart later.
        </Aside>
      </Folded>
      {unreadable > 0 && (
        <Checkbox
          label={`Also store ${count(unreadable, "unreadable file")}, to parse again later`}
          checked={rules.keepUnreadable}
          onChange={(event) => set({ keepUnreadable: event.target.checked })}
        />
      )}
    </Section>
  );
}
