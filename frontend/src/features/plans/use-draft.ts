import { useLocalStorage } from "@mantine/hooks";

/** A plan's text with its edits, which this browser keeps until they are saved or dropped. */
export function useDraft(key: string, saved: string) {
  const [draft, setDraft, drop] = useLocalStorage<{ from: string; text: string } | null>({
    key: `pmemdash-plan-${key}`,
    getInitialValueInEffect: false,
  });
  const text = draft?.text ?? saved;
  const edited = text !== saved;
  return {
    text,
    edited,
    saved,
    /** The saved text has changed under these edits. */
    overtaken: edited && draft?.from !== saved,
    drop,
    edit: (changed: string) =>
      changed === saved ? drop() : setDraft({ from: edited && draft ? draft.from : saved, text: changed }),
    /** What was typed while `sent` was being saved stays a draft. */
    settle: (sent: string) => setDraft((now) => (now && now.text !== sent ? { from: sent, text: now.text } : null)),
  };
}

export type Draft = ReturnType<typeof useDraft>;
