import { Button, FileButton, Stack, Textarea, type TextareaProps } from "@mantine/core";
import { useRef, useState } from "react";

const MOST_BYTES = 2 ** 20;

/** Text that is typed, pasted or loaded from a file. */
export function TextFileInput({ onText, error, ...input }: TextareaProps & { onText: (text: string) => void }) {
  const [unread, setUnread] = useState("");
  const reset = useRef<() => void>(null);
  function take(text: string) {
    setUnread("");
    onText(text);
  }
  function load(file: File | null) {
    if (!file) return;
    if (file.size > MOST_BYTES) setUnread(`${file.name} is over 1 MiB. Pick a smaller text file.`);
    else file.text().then(take, () => setUnread(`${file.name} could not be read. Pick it again.`));
    reset.current?.();
  }
  return (
    <Stack gap="xs" style={{ gridColumn: "1 / -1" }}>
      <Textarea
        {...input}
        error={unread || error}
        onChange={(event) => take(event.target.value)}
        rows={12}
        resize="vertical"
        wrap="off"
        spellCheck={false}
        styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)", color: "var(--mantine-color-text)" } }}
      />
      <FileButton onChange={load} resetRef={reset}>
        {(button) => (
          <Button variant="default" size="xs" w="fit-content" {...button}>
            Load a file
          </Button>
        )}
      </FileButton>
    </Stack>
  );
}
