import { SegmentedControl } from "@mantine/core";

export function ScaleControl(props: { normalised: boolean | undefined; onChange: (normalised: boolean) => void }) {
  return (
    <SegmentedControl
      aria-label="Scale"
      size="xs"
      w="fit-content"
      data={["Absolute", "Normalised"]}
      value={props.normalised ? "Normalised" : "Absolute"}
      onChange={(scale) => props.onChange(scale === "Normalised")}
    />
  );
}
