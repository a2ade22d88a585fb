import { NativeSelect, NumberInput, SimpleGrid, Text, TextInput } from "@mantine/core";
import type { UseMutationResult } from "@tanstack/react-query";
import type { Schemas } from "@/api/types";
import { EditButton } from "@/components/ui/edit-button";
import type { Pair } from "@/lib/labels";

export type Hints = Schemas["Hints"];

/** The hints that are set, as the `hint` fields of a form take them. */
export const hintPairs = (hints: Hints) =>
  Object.entries(hints).flatMap(([name, value]): Pair[] =>
    value === null || value === undefined
      ? []
      : [[name, typeof value === "object" ? JSON.stringify(value) : String(value)]],
  );

const TEXTS = [
  ["zone", "Time zone", "Europe/Berlin, UTC or +05:30"],
  ["format", "Format", "fio, iostat, perfmon, …"],
  ["encoding", "Code page", "cp1252"],
] as const;

const CHOICES = [
  ["date_order", "Order of dates", { dmy: "Day, month, year", mdy: "Month, day, year", ymd: "Year, month, day" }],
  ["decimal", "Decimal mark", { point: "Point: 1.5", comma: "Comma: 1,5" }],
  ["first_report", "iostat’s first report", { "since-boot": "Covers the time since boot", interval: "Is an interval" }],
  [
    "log_kind",
    "A fio log holds",
    { iops: "IOPS", bw: "Bandwidth", lat: "Total latency", clat: "Completion latency", slat: "Submission latency" },
  ],
  ["latency_unit", "Unit of a fio latency log", { ns: "Nanoseconds", us: "Microseconds" }],
  ["recorded_on", "Recorded on", { host: "The VM’s host", client: "The load client" }],
  ["together", "VMs that ran together", { folder: "Each folder is one of them", file: "Each file is one of them" }],
] as const;

function HintFields({ hints, onChange }: { hints: Hints; onChange: (hints: Hints) => void }) {
  const set = (name: keyof Hints, value: string | number) =>
    onChange(Object.fromEntries(Object.entries({ ...hints, [name]: value }).filter(([, given]) => given !== "")));
  return (
    <>
      <Text c="dimmed">Say only what a file does not. What you leave empty is taken from the file.</Text>
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        {TEXTS.map(([name, label, example]) => (
          <TextInput
            key={name}
            label={label}
            placeholder={example}
            value={hints[name] ?? ""}
            onChange={(event) => set(name, event.target.value.trim())}
          />
        ))}
        <NumberInput
          label="Seconds between samples"
          placeholder="For a file with no times"
          hideControls
          allowNegative={false}
          defaultValue={hints.interval ?? ""}
          onChange={(value) => set("interval", value === "" ? "" : Number(value))}
        />
        {CHOICES.map(([name, label, choices]) => (
          <NativeSelect
            key={name}
            label={label}
            data={Object.entries({
              "": name === "recorded_on" ? "The target itself" : "As the file says",
              ...choices,
            }).map(([value, label]) => ({ value, label }))}
            value={hints[name] ?? ""}
            onChange={(event) => set(name, event.target.value)}
          />
        ))}
      </SimpleGrid>
    </>
  );
}

interface Props {
  /** A file's name, or "all files". */
  subject: string;
  button?: string;
  value: Hints;
  action: UseMutationResult<unknown, Error, Hints>;
}

export function HintsButton({ subject, button = "Hints", value, action }: Props) {
  const given = hintPairs({ ...value, value_map: null }).length;
  const title = `Hints for ${subject}`;
  return (
    <EditButton
      button={given ? `${button} (${given})` : button}
      name={title}
      title={title}
      save="Save hints"
      value={value}
      action={action}
    >
      {(draft, setDraft) => <HintFields hints={draft} onChange={setDraft} />}
    </EditButton>
  );
}
