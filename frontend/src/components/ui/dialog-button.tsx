import { Button, type ButtonProps, Modal } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import type { ReactNode } from "react";

interface Props extends Omit<ButtonProps, "children"> {
  label: string;
  title: string;
  children: (close: () => void) => ReactNode;
}

/** A button that opens a form in a dialog, which a stray click does not close. */
export function DialogButton({ label, title, children, ...look }: Props) {
  const [opened, { open, close }] = useDisclosure();
  return (
    <>
      <Button variant="default" {...look} onClick={open}>
        {label}
      </Button>
      <Modal opened={opened} onClose={close} title={title} size="lg" closeOnClickOutside={false}>
        {children(close)}
      </Modal>
    </>
  );
}
