import { Box, Group, Text } from "@mantine/core";
import type { Labels } from "@/api/types";
import { storageColour } from "@/lib/colours";
import { joinPair, sortedLabels, valueName } from "@/lib/labels";
import { IconAlertTriangle } from "./icons";
import classes from "./ui.module.css";

export function StorageDot({ storage }: { storage: string | undefined }) {
  return <Box component="span" display="inline-block" flex="none" w={8} h={8} bdrs={4} bg={storageColour(storage)} />;
}

/** `context` has labels that are not shown, and that decide how those shown are named. */
export function LabelList({ labels, context, most = Infinity }: { labels: Labels; context?: Labels; most?: number }) {
  // Emulation comes first, so that a shortened list never hides it.
  const pairs = sortedLabels(labels).sort(
    ([one], [other]) => Number(other === "emulated") - Number(one === "emulated"),
  );
  return (
    <Group gap={4}>
      {pairs.slice(0, most).map(([key, value]) => (
        <span key={key} className={classes.label}>
          {key === "storage" && <StorageDot storage={value} />}
          {key === "emulated" && <IconAlertTriangle size={13} color="var(--warning)" />}
          <Text span inherit c="dimmed">
            {key}
          </Text>{" "}
          <span>{valueName(key, value, { ...context, ...labels })}</span>
        </span>
      ))}
      {pairs.length > most && (
        <Text span size="xs" c="dimmed" title={pairs.slice(most).map(joinPair).join("\n")}>
          +{pairs.length - most}
        </Text>
      )}
    </Group>
  );
}
