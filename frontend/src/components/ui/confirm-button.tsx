import { Button, Group, Modal, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import type { UseMutationResult } from "@tanstack/react-query";
import { ErrorCallout } from "./callout";

interface Props {
  label: string;
  question: string;
  consequence: string;
  action: UseMutationResult<unknown, Error, void>;
  small?: boolean;
}

/** A button for what cannot be undone. It asks first, and shows a refusal in place. */
export function ConfirmButton({ label, question, consequence, action, small }: Props) {
  const [opened, { open, close }] = useDisclosure(false, { onOpen: action.reset });
  return (
    <>
      <Button variant="default" flex="none" size={small ? "compact-xs" : undefined} onClick={open}>
        {label}
      </Button>
      <Modal opened={opened} onClose={close} title={question}>
        <Stack>
          <Text>{consequence}</Text>
          <ErrorCallout error={action.error} />
          <Group justify="flex-end" gap="xs">
            <Button variant="default" onClick={close} data-autofocus>
              Go back
            </Button>
            <Button
              color="red.9"
              loading={action.isPending}
              onClick={() => action.mutate(void 0, { onSuccess: close })}
            >
              {label}
            </Button>
          </Group>
        </Stack>
      </Modal>
    </>
  );
}
