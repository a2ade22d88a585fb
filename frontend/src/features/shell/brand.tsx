import { Group, Text } from "@mantine/core";

export function Brand() {
  return (
    <Group gap={9} wrap="nowrap">
      <img src="/icon.svg" alt="" width={24} height={24} />
      <Text span fw={650} size="lg" lts="-0.02em">
        pmemdash
      </Text>
    </Group>
  );
}
