import { Group, Text, Textarea, TextInput } from "@mantine/core";
import type { ComponentProps } from "react";
import { api, unwrap } from "@/api/client";
import type { Schemas } from "@/api/types";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { EditButton } from "@/components/ui/edit-button";
import { Section } from "@/components/ui/page";
import { Aside } from "@/components/ui/values";
import { ForMembers } from "@/features/accounts/only";
import { useUser } from "@/features/accounts/queries";
import { useHistoryAction } from "./queries";
import { onAxis } from "./time-axis";
import { momentText } from "./words";

type Draft = Schemas["HistoryNoteIn"];
type FormProps = Pick<ComponentProps<typeof EditButton<Draft>>, "button" | "name" | "title" | "action">;

/** A draft's `at` is the value of its input: to the minute, in UTC, with no zone. */
const sent = ({ at, text }: Draft) => ({ at: `${at}Z`, text });

function NoteButton({ at, text, ...button }: FormProps & Draft) {
  return (
    <EditButton {...button} save="Save note" value={{ at: onAxis(at).slice(0, 16), text }}>
      {(draft, setDraft) => (
        <>
          <Textarea
            label="Note"
            required
            rows={3}
            maxLength={2000}
            data-autofocus
            value={draft.text}
            onChange={(event) => setDraft({ ...draft, text: event.target.value })}
          />
          <TextInput
            type="datetime-local"
            label="When"
            description="In UTC. The note stands here on the chart."
            required
            value={draft.at}
            onChange={(event) => setDraft({ ...draft, at: event.target.value })}
          />
        </>
      )}
    </EditButton>
  );
}

function Note({ note }: { note: Schemas["HistoryNoteOut"] }) {
  const params = { path: { note_id: note.id } };
  const path = "/api/v1/history-notes/{note_id}";
  const edit = useHistoryAction((draft: Draft) => unwrap(api.PATCH(path, { params, body: sent(draft) })));
  const remove = useHistoryAction(() => unwrap(api.DELETE(path, { params })));
  const user = useUser();
  const mayChange = user?.role === "admin" || user?.username === note.created_by;
  const when = momentText(note.at);
  return (
    <Group justify="space-between" align="flex-start" gap="xs">
      <div style={{ flex: "1 1 16rem", minWidth: 0 }}>
        <Text style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}>{note.text}</Text>
        <Aside>{[when, note.created_by, note.edited_at && "edited"].filter(Boolean).join(" · ")}</Aside>
      </div>
      {mayChange && (
        <ForMembers>
          <Group gap="xs">
            <NoteButton
              button="Edit"
              name={`Edit the note of ${when}`}
              title="Edit the note"
              action={edit}
              at={note.at}
              text={note.text}
            />
            <ConfirmButton
              small
              label="Delete"
              question={`Delete the note of ${when}?`}
              consequence="It is removed for everyone, from every metric of this case."
              action={remove}
            />
          </Group>
        </ForMembers>
      )}
    </Group>
  );
}

export function Notes({ history, latest }: { history: Schemas["HistoryOut"]; latest: string }) {
  const params = { path: { case_id: history.case_id } };
  const add = useHistoryAction((draft: Draft) =>
    unwrap(api.POST("/api/v1/histories/{case_id}/notes", { params, body: sent(draft) })),
  );
  return (
    <Section
      title="Notes"
      actions={
        <ForMembers>
          <NoteButton button="Add a note" title="Add a note" action={add} at={latest} text="" />
        </ForMembers>
      }
    >
      {!history.notes.length && (
        <Text c="dimmed">Note what no file records, such as new firmware. It shows on every metric of this case.</Text>
      )}
      {history.notes.map((note) => (
        <Note key={note.id} note={note} />
      ))}
    </Section>
  );
}
