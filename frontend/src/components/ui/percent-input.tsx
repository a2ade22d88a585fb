import { NumberInput } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";

interface Props {
  label: string;
  placeholder: string;
  defaultValue: string | undefined;
  /** Called when typing pauses or the field is left, with undefined for an empty field. */
  onChange: (percent: string | undefined) => void;
}

export function PercentInput({ onChange, ...field }: Props) {
  const change = useDebouncedCallback((percent: string) => onChange(percent || undefined), 350);
  return (
    <NumberInput
      {...field}
      rightSection="%"
      allowNegative={false}
      allowedDecimalSeparators={[".", ","]}
      onChange={(value) => change(String(value))}
      onBlur={change.flush}
    />
  );
}
