import { Button, Group, Modal } from "@mantine/core";
import type { UseMutationResult } from "@tanstack/react-query";
import { type ComponentProps, useState } from "react";
import { filledPairs, type Pair, repeatedKey } from "@/lib/labels";
import { Form } from "./form";
import { PairsInput } from "./pairs-input";

interface Props extends Omit<ComponentProps<typeof PairsInput>, "onChange" | "error"> {
  button: string;
  action: UseMutationResult<unknown, Error, Pair[]>;
}

/** A button that opens stored pairs, such as labels, for editing. */
export function EditPairs({ button, action, value, ...input }: Props) {
  const [draft, setDraft] = useState<Pair[]>([]);
  const [opened, setOpened] = useState(false);
  const close = () => setOpened(false);
  function open() {
    action.reset();
    setDraft(value.length ? value : [["", ""]]);
    setOpened(true);
  }
  return (
    <>
      <Button variant="default" size="compact-xs" onClick={open}>
        {button}
      </Button>
      <Modal opened={opened} onClose={close} title={`Edit ${input.noun}s`} size="lg">
        <Form onSubmit={() => repeatedKey(draft) || action.mutate(filledPairs(draft), { onSuccess: close })}>
          <PairsInput
            {...input}
            value={draft}
            onChange={setDraft}
            error={repeatedKey(draft) ?? action.error?.message}
          />
          <Group justify="flex-end">
            <Button type="submit" loading={action.isPending}>
              Save {input.noun}s
            </Button>
          </Group>
        </Form>
      </Modal>
    </>
  );
}
