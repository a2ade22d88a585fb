import { Text } from "@mantine/core";
import { Message } from "@/components/ui/callout";
import { Aside, Status } from "@/components/ui/values";

/** What the parser made of a file, stored or not. */
interface Reading {
  format?: string | null;
  error?: string | null;
  warnings?: string[];
  redacted: boolean;
}

const trouble = (file: Reading) => (file.error ? 2 : file.warnings?.length ? 1 : 0);
export const troubleFirst = <File extends Reading>(files: File[]) =>
  files.toSorted((one, other) => trouble(other) - trouble(one));

export function ReadAs({ file }: { file: Reading }) {
  if (file.error) return <Status look="error">Unreadable</Status>;
  return <Status look={file.warnings?.length ? "warning" : "good"}>{file.format}</Status>;
}

export function FileNotes({ file }: { file: Reading }) {
  return (
    <>
      {file.error && (
        <Text size="xs" c="var(--mantine-color-error)">
          <Message>{file.error}</Message>
        </Text>
      )}
      {file.warnings?.map((warning, place) => (
        <Text key={place} size="xs" c="var(--warning)">
          <Message>{warning}</Message>
        </Text>
      ))}
      {file.redacted && (
        <Aside>
          <b>Redacted:</b> its passwords are not stored.
        </Aside>
      )}
    </>
  );
}
