import { Text } from "@mantine/core";
import { Message } from "@/components/ui/callout";

/** The answer, which comes before its chart. */
export function Sentence({ children, compact }: { children: string; compact?: boolean }) {
  return (
    <Text fz={compact ? "md" : { base: "lg", sm: 19 }} fw={500} lh={1.45} lts="-0.01em" maw="62em" role="status">
      <Message>{children}</Message>
    </Text>
  );
}
