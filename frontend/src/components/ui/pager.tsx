import { Group } from "@mantine/core";
import { ButtonLink } from "./links";

interface Props {
  cursor: string | undefined;
  next: string | null;
  words?: [first: string, next: string];
}

/** Pages through a list whose cursor is in the URL. */
export function Pager({ cursor, next, words = ["First", "Next"] }: Props) {
  if (!cursor && !next) return null;
  const link = (to: string | undefined, name: string) => (
    <ButtonLink to="." search={(old: object) => ({ ...old, cursor: to })} variant="default">
      {name}
    </ButtonLink>
  );
  return (
    <Group justify="flex-end" gap="xs">
      {cursor && link(undefined, words[0])}
      {next && link(next, words[1])}
    </Group>
  );
}
