import { Group, Text } from "@mantine/core";
import type { ComponentProps, ReactNode } from "react";
import { Callout } from "@/components/ui/callout";
import { OnceInView } from "@/components/ui/once-in-view";
import { Figure } from "@/features/figures/figure";
import { count } from "@/lib/numbers";
import classes from "./studies.module.css";

type Drawn = Pick<ComponentProps<typeof Figure>, "request" | "compact"> & { title: string };

interface Props extends Drawn {
  id?: string;
  /** What stands above it, such as its number. */
  heading: ReactNode;
  actions: ReactNode;
  caption?: string;
  problem?: ReactNode;
  /** How many of its ticked runs were deleted. */
  missing?: number;
}

/** A figure on a page of many. Its buttons stand outside it, so they work when it cannot be drawn. */
export function FigureFrame({ id, heading, actions, caption, problem, missing, ...figure }: Props) {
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
      {Boolean(missing) && (
        <Callout tone="warning">
          This figure lacks {count(missing ?? 0, "deleted run")}. A run that is restored from the bin joins it again.
        </Callout>
      )}
      <OnceInView title={figure.title} height={figure.compact ? 320 : 520}>
        <Figure {...figure} folded />
      </OnceInView>
      {ticked > 0 && (
        <Text size="xs" c="dimmed" px={4}>
          Drawn from {count(ticked, "ticked run")}, which may belong to other studies. New runs do not join it.
        </Text>
      )}
      {caption && <figcaption className={classes.caption}>{caption}</figcaption>}
    </figure>
  );
}
