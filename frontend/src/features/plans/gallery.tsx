import { Paper, SimpleGrid, Stack, Text, Title } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { TextLink } from "@/components/ui/links";
import { Aside } from "@/components/ui/values";
import { count } from "@/lib/numbers";
import { listed } from "@/lib/words";

/** `study` is the one that the picked plan is for. */
export function Gallery({ plans, study }: { plans: Schemas["BuiltInPlan"][]; study?: string }) {
  return (
    <SimpleGrid cols={{ base: 1, sm: 2, lg: 3 }}>
      {plans.map(({ name, title, description, workloads, figures, claims, slots }) => (
        <Paper key={name} component="article" withBorder p="md" miw={0}>
          <Stack gap={6} h="100%">
            <Title order={2}>
              <TextLink to="/plans/$plan" params={{ plan: name }} search={{ study }}>
                {title}
              </TextLink>
            </Title>
            <Text size="xs" c="dimmed" ff="monospace">
              {name}
            </Text>
            <Text lineClamp={4} mb="auto">
              {description}
            </Text>
            <Aside>
              {listed(...workloads)} ·{" "}
              {listed(count(figures.length, "figure"), claims.length && count(claims.length, "claim"))}
              <br />
              Needs: {listed(...slots.map((slot) => !slot.optional && slot.name)) || "one of its slots"}
            </Aside>
          </Stack>
        </Paper>
      ))}
    </SimpleGrid>
  );
}
