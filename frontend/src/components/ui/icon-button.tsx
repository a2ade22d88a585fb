import { ActionIcon, Tooltip } from "@mantine/core";
import type { ReactNode } from "react";

interface Props {
  name: string;
  onClick: () => void;
  /** It keeps the keyboard's focus, which a disabled button would drop. */
  unavailable?: boolean;
  children: ReactNode;
}

export function IconButton({ name, onClick, unavailable, children }: Props) {
  return (
    <Tooltip label={name} openDelay={300}>
      <ActionIcon
        variant="subtle"
        color="gray"
        c="dimmed"
        opacity={unavailable ? 0.35 : 1}
        aria-label={name}
        aria-disabled={unavailable}
        onClick={() => unavailable || onClick()}
      >
        {children}
      </ActionIcon>
    </Tooltip>
  );
}
