import { Code, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Schemas } from "@/api/types";
import { CodeBlock } from "./code-block";
import { IconAlertCircle, IconAlertTriangle, IconCircleCheck, IconInfoCircle } from "./icons";
import classes from "./ui.module.css";

export const TONES = {
  info: { colour: "var(--mantine-color-anchor)", Icon: IconInfoCircle },
  good: { colour: "var(--good)", Icon: IconCircleCheck },
  warning: { colour: "var(--warning)", Icon: IconAlertTriangle },
  error: { colour: "var(--mantine-color-error)", Icon: IconAlertCircle },
};
export type Tone = keyof typeof TONES;

export function Callout({ tone, title, children }: { tone: Tone; title?: string; children?: ReactNode }) {
  const { colour, Icon } = TONES[tone];
  return (
    <div className={classes.callout} style={{ "--tone": colour } as object} role={tone === "error" ? "alert" : "note"}>
      <Icon size={18} color={colour} style={{ flex: "none", marginTop: 2 }} role="img" aria-label={tone} />
      <Stack gap={8} flex={1} miw={0}>
        {title && <Text fw={600}>{title}</Text>}
        {children}
      </Stack>
    </div>
  );
}

/** One of the API's messages, which put commands in backticks. */
export function Message({ children }: { children: string }) {
  const parts = children.split(/`([^`]+)`/);
  return <span>{parts.map((part, place) => (place % 2 ? <Code key={place}>{part}</Code> : part))}</span>;
}

export function ErrorCallout({ error }: { error: Error | null }) {
  return (
    error && (
      <Callout tone="error">
        <Message>{error.message}</Message>
      </Callout>
    )
  );
}

export function FailureCallout({ title, failure, tone }: { title: string; failure: Schemas["Failure"]; tone?: Tone }) {
  const step = failure.step ? ` at the step “${failure.step.replaceAll("_", " ")}”` : "";
  return (
    <Callout tone={tone ?? "error"} title={title + step}>
      <Message>{failure.message}</Message>
      {failure.output && <CodeBlock name="the tool's output">{failure.output}</CodeBlock>}
      {failure.advice && (
        <div>
          <b>What to do: </b>
          <Message>{failure.advice}</Message>
        </div>
      )}
    </Callout>
  );
}
