import { Box, Group, Text } from "@mantine/core";
import type { Labels } from "@/api/types";
import { storageColour } from "@/lib/colours";
import { joinPair, sortedLabels, valueName } from "@/lib/labels";
import classes from "./ui.module.css";

export function StorageDot({ storage }: { storage: string | undefined }) {
  return <Box component="span" display="inline-block" flex="none" w={8} h={8} bdrs={4} bg={storageColour(storage)} />;
}

export function LabelList({ labels, most = Infinity }: { labels: Labels; most?: number }) {
  const pairs = sortedLabels(labels);
  return (
    <Group gap={4}>
      {pairs.slice(0, most).map(([key, value]) => (
        <span key={key} className={classes.label}>
          {key === "storage" && <StorageDot storage={value} />}
          <Text span inherit c="dimmed">
            {key}
          </Text>{" "}
          <span>{valueName(key, value, labels)}</span>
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
