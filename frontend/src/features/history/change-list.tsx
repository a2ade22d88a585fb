import { Divider, Group, Stack, Text, Title } from "@mantine/core";
import { useDidUpdate } from "@mantine/hooks";
import { Fragment, useId, useRef } from "react";
import type { Schemas } from "@/api/types";
import { Section } from "@/components/ui/page";
import { Aside, Facts, Status } from "@/components/ui/values";
import { FoldedComments } from "@/features/comments/comments";
import { EnvironmentDiff } from "@/features/findings/environment-diff";
import { formatDay } from "@/lib/time";
import { Decision } from "./decision";
import { changeName, intervalText, levelsText, momentText, STATUSES } from "./words";

function Change({ change }: { change: Schemas["ChangePointOut"] }) {
  const id = useId();
  const frame = useRef<HTMLDivElement>(null);
  // A decision removes the button that had the keyboard's focus.
  useDidUpdate(() => frame.current?.focus({ preventScroll: true }), [change.status]);
  const { name, look } = STATUSES[change.status];
  const { decided_at, decided_by } = change;
  return (
    <Stack ref={frame} component="article" aria-labelledby={id} tabIndex={-1} gap="sm" style={{ outline: "none" }}>
      <Group gap="4px 16px">
        <Title order={3} id={id}>
          {changeName(change)}
        </Title>
        <Status look={look}>{name}</Status>
      </Group>
      {!change.detected && <Aside>The data no longer shows this change. It is listed for its decision.</Aside>}
      <Facts
        items={[
          ["Level", `From ${levelsText(change)}`],
          ["95% interval", intervalText(change)],
          ["Between", `${momentText(change.previous_at)} and ${momentText(change.at)}`],
          ["Decided", decided_at && [formatDay(decided_at), decided_by].filter(Boolean).join(", by ")],
          ["Reason", change.reason],
        ]}
      />
      <div>
        <Text fw={500}>What differed in the environment</Text>
        <EnvironmentDiff diff={change.environment} side="After" baseline="Before" />
      </div>
      <Decision change={change} />
      <FoldedComments subject={{ change_id: change.id }} total={change.comment_count} />
    </Stack>
  );
}

export function ChangeList({ changes }: { changes: Schemas["ChangePointOut"][] }) {
  const newestFirst = changes.toSorted((a, b) => Date.parse(b.at) - Date.parse(a.at));
  return (
    <Section title="Change points">
      {!changes.length && (
        <Text c="dimmed">None found. A change shows once several points in a row stand clear of the noise.</Text>
      )}
      {newestFirst.map((change, place) => (
        <Fragment key={change.id}>
          {place > 0 && <Divider />}
          <Change change={change} />
        </Fragment>
      ))}
    </Section>
  );
}
