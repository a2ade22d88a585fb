import { Group, Text } from "@mantine/core";
import { Fragment, type ReactNode } from "react";
import { formatQuantity, type Qualifiers } from "@/lib/numbers";
import { formatAge, formatDay, formatMoment } from "@/lib/time";
import { useNow } from "@/lib/use-now";
import { TONES } from "./callout";
import { IconBan, IconClock, IconProgress } from "./icons";
import { useOnPaper } from "./paper";
import classes from "./ui.module.css";

/** A figure with its unit. Pointing at it gives every digit. */
export function Quantity({ of, unit }: { of: Qualifiers & { value: number }; unit: string }) {
  const meaning = of.bound
    ? `The true value is ${of.bound === "upper" ? "below" : "above"} `
    : of.approximate
      ? "Close to the tool's resolution: "
      : "";
  return <span title={`${meaning}${of.value} ${unit}`}>{formatQuantity(of.value, unit, of)}</span>;
}

export function Age({ of }: { of: string }) {
  const now = useNow(30_000);
  const onPaper = useOnPaper();
  return (
    <time dateTime={of} title={formatMoment(of)} style={{ whiteSpace: "nowrap" }}>
      {onPaper ? formatDay(of) : formatAge(of, now)}
    </time>
  );
}

/** A second, quieter line. */
export function Aside({ children }: { children: ReactNode }) {
  return (
    <Text component="div" size="xs" c="dimmed">
      {children}
    </Text>
  );
}

/** Names and values. Those with no value are left out. `abreast` sets two in a line, where there is room. */
export function Facts({ items, abreast }: { items: [name: string, value: ReactNode][]; abreast?: boolean }) {
  return (
    <dl className={classes.facts} data-abreast={abreast}>
      {items.map(
        ([name, value]) =>
          (value || value === 0) && (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </Fragment>
          ),
      )}
    </dl>
  );
}

const LOOKS = {
  ...TONES,
  waiting: { colour: "var(--mantine-color-dimmed)", Icon: IconClock },
  stopped: { colour: "var(--mantine-color-dimmed)", Icon: IconBan },
  // It stands still: a spinner can take a quarter of a core from a benchmark on the same machine.
  busy: { colour: "var(--mantine-color-anchor)", Icon: IconProgress },
};
export type Look = keyof typeof LOOKS;

export function LookIcon({ look }: { look: Look }) {
  const { Icon, colour } = LOOKS[look];
  return <Icon size={16} color={colour} style={{ flex: "none" }} />;
}

/** A state, as an icon and a word, so that colour is never the only sign. */
export function Status({ look, children }: { look: Look; children: ReactNode }) {
  return (
    <Group component="span" display="inline-flex" gap={6} wrap="nowrap" style={{ verticalAlign: "top" }}>
      <LookIcon look={look} />
      <Text span inherit c="var(--mantine-color-text)" style={{ whiteSpace: "nowrap" }}>
        {children}
      </Text>
    </Group>
  );
}
