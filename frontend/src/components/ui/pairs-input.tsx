import { ActionIcon, Button, Group, Input, Stack, TextInput } from "@mantine/core";
import type { Pair } from "@/lib/labels";
import { IconPlus, IconX } from "./icons";

interface Props {
  /** What a row is: "label", "role". */
  noun: string;
  label: string;
  description?: string;
  parts?: [string, string];
  examples: [string, string];
  value: Pair[];
  onChange: (pairs: Pair[]) => void;
  error?: string;
}

export function PairsInput({ noun, parts = ["name", "value"], examples, value, onChange, ...wrapper }: Props) {
  return (
    <Stack gap={6} role="group" aria-label={wrapper.label}>
      <div>
        <Input.Label labelElement="div">{wrapper.label}</Input.Label>
        {wrapper.description && <Input.Description>{wrapper.description}</Input.Description>}
      </div>
      {value.map((pair, row) => (
        <Group key={row} gap="xs" wrap="nowrap">
          {([0, 1] as const).map((part) => (
            <TextInput
              key={part}
              flex={1}
              aria-label={`${parts[part]} of ${noun} ${row + 1}`}
              placeholder={`${parts[part]}, such as ${examples[part]}`}
              value={pair[part]}
              onChange={(event) => onChange(value.with(row, pair.with(part, event.target.value) as Pair))}
            />
          ))}
          <ActionIcon
            variant="default"
            size="input-sm"
            aria-label={`Remove ${noun} ${row + 1}`}
            onClick={() => onChange(value.toSpliced(row, 1))}
          >
            <IconX size={15} />
          </ActionIcon>
        </Group>
      ))}
      {wrapper.error && <Input.Error role="alert">{wrapper.error}</Input.Error>}
      <Button
        variant="default"
        size="xs"
        w="fit-content"
        leftSection={<IconPlus size={14} />}
        onClick={() => onChange([...value, ["", ""]])}
      >
        Add a {noun}
      </Button>
    </Stack>
  );
}
