import { Box, Button, Group, SimpleGrid, Text, Textarea } from "@mantine/core";
import { useLocalStorage } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { lazy, Suspense, useDeferredValue } from "react";
import { chunk } from "@/api/chunks";
import { isOvertaken } from "@/api/client";
import { ErrorCallout } from "@/components/ui/callout";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { Loading } from "@/components/ui/loaded";
import { Overtaken } from "@/components/ui/overtaken";
import { Section } from "@/components/ui/page";
import { ForMembers } from "@/features/accounts/only";
import { type Study, useStudyPatch } from "./queries";

const Markdown = lazy(chunk(() => import("./markdown")));

export function Prose({ children }: { children: string }) {
  return (
    <Suspense fallback={<Loading />}>
      <Markdown>{children}</Markdown>
    </Suspense>
  );
}

interface Draft {
  /** The saved notes that it began from. */
  from: string;
  text: string;
}

interface EditorProps {
  study: Study;
  draft: Draft;
  onChange: (draft: Draft) => void;
  onDone: () => void;
}

function Editor({ study, draft, onChange, onDone }: EditorProps) {
  const patch = useStudyPatch(study.id);
  const discard = useMutation({ mutationFn: async () => onDone() });
  const preview = useDeferredValue(draft.text);
  const overtaken = study.notes !== draft.from && study.notes !== draft.text;
  const save = () => patch.mutate({ notes: draft.text, previous_notes: study.notes }, { onSuccess: onDone });
  return (
    <>
      <SimpleGrid cols={{ base: 1, md: 2 }} spacing="lg">
        <Textarea
          aria-label="Notes in Markdown"
          description="Markdown. Your draft stays in this browser until you save or discard it."
          placeholder="The question, the method, and what you found."
          autosize
          autoFocus
          minRows={8}
          readOnly={patch.isPending}
          styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)", fontSize: "0.8125rem" } }}
          value={draft.text}
          onChange={(event) => onChange({ ...draft, text: event.target.value })}
          onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && !overtaken && save()}
        />
        <Box role="group" aria-label="Preview" miw={0} py={4}>
          {preview.trim() ? <Prose>{preview}</Prose> : <Text c="dimmed">The preview appears as you type.</Text>}
        </Box>
      </SimpleGrid>
      {overtaken && <Overtaken what="notes" theirs={study.notes} />}
      <ErrorCallout error={overtaken && isOvertaken(patch.error) ? null : patch.error} />
      <Group justify="flex-end" gap="xs">
        {draft.text === draft.from ? (
          <Button variant="default" onClick={onDone}>
            Cancel
          </Button>
        ) : (
          <ConfirmButton
            label="Discard"
            question="Discard your draft?"
            consequence="The saved notes stay as they are."
            action={discard}
          />
        )}
        <Button loading={patch.isPending} onClick={save}>
          {overtaken ? "Replace their notes" : "Save notes"}
        </Button>
      </Group>
    </>
  );
}

export function Notes({ study }: { study: Study }) {
  const [draft, setDraft, dropDraft] = useLocalStorage<Draft | undefined>({
    key: `pmemdash-notes-${study.id}`,
    getInitialValueInEffect: false,
  });
  const edit = (
    <ForMembers>
      <Button variant="default" size="compact-xs" onClick={() => setDraft({ from: study.notes, text: study.notes })}>
        {study.notes ? "Edit notes" : "Write notes"}
      </Button>
    </ForMembers>
  );
  return (
    <Section title="Notes" actions={!draft && edit}>
      {draft ? (
        <Editor study={study} draft={draft} onChange={setDraft} onDone={dropDraft} />
      ) : study.notes ? (
        <Prose>{study.notes}</Prose>
      ) : (
        <Text c="dimmed">Say what this study asks, how it was run and what it found.</Text>
      )}
    </Section>
  );
}
