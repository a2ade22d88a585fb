import { Button, Modal } from "@mantine/core";
import type { UseMutationResult } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { isOvertaken } from "@/api/client";
import { ErrorCallout } from "./callout";
import { Form, Submit } from "./form";
import { Clashes, type Review } from "./overtaken";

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
  /** For a value that others may edit meanwhile. */
  review?: (from: Value, draft: Value, stored: Value) => Review<Value>;
  children: (draft: Value, setDraft: (draft: Value) => void) => ReactNode;
}

function Draft<Value>({ value, action, fault, review, save, children, close }: Props<Value> & { close: () => void }) {
  const [draft, setDraft] = useState(value);
  const [from] = useState(value);
  const { body, clashes } = review?.(from, draft, value) ?? { body: draft, clashes: [] };
  const error = clashes.length && isOvertaken(action.error) ? null : action.error;
  const refusal = fault?.(draft);
  return (
    <Form onSubmit={() => refusal || action.mutate(body, { onSuccess: close })}>
      {children(draft, setDraft)}
      <Clashes of={clashes} />
      <ErrorCallout error={refusal ? new Error(refusal) : error} />
      <Submit loading={action.isPending}>{clashes.length ? "Replace theirs" : save}</Submit>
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
