import { Button, Group, Modal } from "@mantine/core";
import type { UseMutationResult } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { ErrorCallout } from "./callout";
import { Form } from "./form";

interface Props<Value> {
  button: string;
  /** The button's name for screen readers, where a page has many. */
  name?: string;
  title: string;
  save: string;
  value: Value;
  action: UseMutationResult<unknown, Error, Value>;
  /** Why the draft cannot be saved. */
  fault?: (draft: Value) => string | undefined;
  children: (draft: Value, setDraft: (draft: Value) => void) => ReactNode;
}

function Draft<Value>({ value, action, fault, save, children, close }: Props<Value> & { close: () => void }) {
  const [draft, setDraft] = useState(value);
  const refusal = fault?.(draft);
  return (
    <Form onSubmit={() => refusal || action.mutate(draft, { onSuccess: close })}>
      {children(draft, setDraft)}
      <ErrorCallout error={refusal ? new Error(refusal) : action.error} />
      <Group justify="flex-end">
        <Button type="submit" loading={action.isPending}>
          {save}
        </Button>
      </Group>
    </Form>
  );
}

/** A button that opens a value for editing in a dialog, and shows a refusal in place. */
export function EditButton<Value>(props: Props<Value>) {
  const [opened, setOpened] = useState(false);
  const close = () => setOpened(false);
  function open() {
    props.action.reset();
    setOpened(true);
  }
  return (
    <>
      <Button variant="default" size="compact-xs" flex="none" aria-label={props.name} onClick={open}>
        {props.button}
      </Button>
      <Modal opened={opened} onClose={close} title={props.title} size="lg">
        <Draft {...props} close={close} />
      </Modal>
    </>
  );
}
