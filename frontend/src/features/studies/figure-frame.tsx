import { Group, Paper, Text } from "@mantine/core";
import { useIntersection } from "@mantine/hooks";
import { type ComponentProps, type ReactNode, useState } from "react";
import { Figure } from "@/features/figures/figure";
import { count } from "@/lib/numbers";
import classes from "./studies.module.css";

type Drawn = Pick<ComponentProps<typeof Figure>, "request" | "compact"> & { title: string };

function OnceInView({ compact, ...figure }: Drawn) {
  const { ref, entry } = useIntersection({ rootMargin: "200px" });
  const [seen, setSeen] = useState(false);
  if (entry?.isIntersecting && !seen) setSeen(true);
  return seen ? (
    <Figure compact={compact} {...figure} />
  ) : (
    <Paper ref={ref} withBorder p="lg" h={compact ? 320 : 520}>
      <Text fw={600}>{figure.title}</Text>
    </Paper>
  );
}

interface Props extends Drawn {
  id?: string;
  /** What stands above it, such as its number. */
  heading: ReactNode;
  actions: ReactNode;
  caption?: string;
  problem?: ReactNode;
}

/** A figure on a page of many. Its buttons stand outside it, so they work when it cannot be drawn. */
export function FigureFrame({ id, heading, actions, caption, problem, ...figure }: Props) {
  const ticked = figure.request.runs?.length ?? 0;
  return (
    <figure id={id} className={classes.figure} aria-label={figure.title}>
      <Group justify="space-between" gap="xs" pl={4} mih={28} wrap="nowrap">
        <Text c="dimmed" fw={500} truncate component="div">
          {heading}
        </Text>
        <Group gap={4} wrap="nowrap" flex="none">
          {actions}
        </Group>
      </Group>
      {problem}
      <OnceInView {...figure} />
      {ticked > 0 && (
        <Text size="xs" c="dimmed" px={4}>
          Drawn from {count(ticked, "ticked run")}, which may belong to other studies. New runs do not join it.
        </Text>
      )}
      {caption && <figcaption className={classes.caption}>{caption}</figcaption>}
    </figure>
  );
}
