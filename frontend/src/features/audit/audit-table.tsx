import { Stack, Text } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { DataTable } from "@/components/ui/data-table";
import { TextLink } from "@/components/ui/links";
import { Folded } from "@/components/ui/page";
import { Aside, Facts } from "@/components/ui/values";
import { count } from "@/lib/numbers";
import { formatMoment } from "@/lib/time";

type Entry = Schemas["AuditEntryOut"];
const VERBS = { added: "Added ", changed: "Changed ", removed: "Removed ", noted: "Further " };

function Values({ field, both }: { field: Schemas["AuditField"]; both: boolean }) {
  const none = (
    <Text span inherit c="dimmed">
      none
    </Text>
  );
  if (field.secret)
    return (
      <Text span inherit c="dimmed">
        changed; the values are not kept
      </Text>
    );
  return (
    <span style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}>
      {both ? (
        <>
          {field.old || none} → {field.new || none}
        </>
      ) : (
        (field.new ?? field.old)
      )}
    </span>
  );
}

function Changes({ entry }: { entry: Entry }) {
  return (
    <Folded title={count(entry.changes.length + entry.changes_left_out, "change")}>
      {entry.changes.map((change, place) => (
        <Stack key={place} gap={4}>
          <Text size="sm" fw={600}>
            {VERBS[change.what] + change.name}
          </Text>
          <Facts
            items={change.fields.map((field) => [
              field.name.replaceAll("_", " "),
              <Values key={field.name} field={field} both={change.what === "changed"} />,
            ])}
          />
        </Stack>
      ))}
      {entry.changes_left_out > 0 && <Aside>{entry.changes_left_out} more are not listed.</Aside>}
    </Folded>
  );
}

export function AuditTable({ entries }: { entries: Entry[] }) {
  return (
    <DataTable
      name="Audit log"
      rows={entries}
      rowKey={(entry) => String(entry.id)}
      columns={[
        { title: "When", width: 200, cell: (entry) => formatMoment(entry.at) },
        {
          title: "What",
          minWidth: 240,
          cell: (entry) => (
            <>
              <Text inherit style={{ overflowWrap: "anywhere" }}>
                <b>{entry.person}</b> {entry.summary}
              </Text>
              {entry.changes.length > 0 && <Changes entry={entry} />}
            </>
          ),
        },
        {
          title: "Subject",
          width: "20%",
          cell: ({ subject }) =>
            subject?.page ? <TextLink to={subject.page}>{subject.name}</TextLink> : subject?.name,
        },
        { title: "Token", wide: true, width: "12%", cell: (entry) => entry.token },
      ]}
    />
  );
}
