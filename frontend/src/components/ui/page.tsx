import { Box, Group, Paper, Stack, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { type ReactNode, useId } from "react";
import { useOnPaper } from "./paper";

interface Props {
  title: string;
  about?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

function Heading({ title, about, actions, order, id }: Props & { order: 1 | 2 | 3; id?: string }) {
  return (
    <Group justify="space-between" align={about ? "flex-start" : "center"} gap="sm" data-heading>
      <Box flex="1 1 12rem" miw={0}>
        <Title order={order} id={id}>
          {title}
        </Title>
        {about && (
          <Text component="div" c="dimmed" mt={order === 1 ? 4 : 0}>
            {about}
          </Text>
        )}
      </Box>
      {actions && <Group gap="xs">{actions}</Group>}
    </Group>
  );
}

export function Page({ children, ...heading }: Props) {
  useDocumentTitle(`${heading.title} · pmemdash`);
  return (
    <Stack gap="md">
      <Heading order={1} {...heading} />
      {children}
    </Stack>
  );
}

export function Card({ children, labelledBy }: { children: ReactNode; labelledBy?: string }) {
  return (
    <Paper component="section" aria-labelledby={labelledBy} withBorder p={{ base: "md", sm: "lg" }} miw={0}>
      <Stack gap="md">{children}</Stack>
    </Paper>
  );
}

/** A card with a heading. */
export function Section({ children, ...heading }: Props) {
  const id = useId();
  if (useOnPaper()) {
    return (
      <Stack component="section" aria-labelledby={id} gap="xs">
        <Heading order={3} id={id} {...heading} />
        {children}
      </Stack>
    );
  }
  return (
    <Card labelledBy={id}>
      <Heading order={2} id={id} {...heading} />
      {children}
    </Card>
  );
}

export function Folded({ title, open, children }: { title: string; open?: boolean; children: ReactNode }) {
  if (useOnPaper()) {
    return (
      <Stack gap={4}>
        <Text fw={500} data-heading>
          {title}
        </Text>
        {children}
      </Stack>
    );
  }
  return (
    <details open={open || undefined}>
      <summary>{title}</summary>
      <Stack mt="sm">{children}</Stack>
    </details>
  );
}

/** Says that there is nothing, and what to do next. */
export function Empty({ title, about, actions }: Omit<Props, "children">) {
  return (
    <Stack align="center" ta="center" gap={6} py="xl">
      <Text fw={600}>{title}</Text>
      {about && (
        <Text c="dimmed" maw={480}>
          {about}
        </Text>
      )}
      {actions && (
        <Group mt="sm" gap="xs" justify="center">
          {actions}
        </Group>
      )}
    </Stack>
  );
}
