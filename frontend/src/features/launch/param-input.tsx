import { Group, NativeSelect, Text, TextInput } from "@mantine/core";
import { Message } from "@/components/ui/callout";
import type { Param } from "./params";
import { TextFileInput } from "./text-file-input";

const spell = (value: unknown) => (String(value) === "true" ? "on" : String(value) === "false" ? "off" : String(value));

interface Props {
  param: Param;
  value: string;
  /** What an empty field stands for on the chosen volume. */
  resolved: unknown;
  missing: string[];
  error?: string;
  onChange: (value: string) => void;
}

export function ParamInput({ param, value, resolved, missing, error, onChange }: Props) {
  const fallback = (value === "" ? resolved : undefined) ?? param.default ?? undefined;
  const shared = {
    label: (
      <Group component="span" gap={8} align="baseline" display="inline-flex">
        {param.title}
        <Text span size="xs" c="dimmed" ff="monospace" aria-hidden>
          {param.name}
        </Text>
      </Group>
    ),
    description: param.description,
    required: param.required,
    value,
    error: error && <Message>{error}</Message>,
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
  };
  if (param.multiline) return <TextFileInput {...shared} onText={onChange} />;
  if (!param.choices)
    return <TextInput {...shared} autoComplete="off" placeholder={fallback === undefined ? "" : spell(fallback)} />;
  const choices = [...new Set([...param.choices, value])].filter(Boolean).map((choice) => ({
    value: choice,
    label: missing.includes(choice) ? `${choice} (not on this target)` : spell(choice),
    disabled: missing.includes(choice),
  }));
  const none = param.required ? "Choose…" : fallback === undefined ? "Default" : `${spell(fallback)} (default)`;
  return <NativeSelect {...shared} data={[{ value: "", label: none }, ...choices]} />;
}
