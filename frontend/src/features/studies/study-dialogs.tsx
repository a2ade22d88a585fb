import { Button, Modal, TextInput } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useNavigate } from "@tanstack/react-router";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import { ErrorCallout } from "@/components/ui/callout";
import { EditButton } from "@/components/ui/edit-button";
import { Form, Submit, useFields } from "@/components/ui/form";
import { IconPlus } from "@/components/ui/icons";
import { ForMembers } from "@/features/accounts/only";
import { review } from "@/components/ui/overtaken";
import { type Study, useStudyPatch } from "./queries";

function NewStudyForm() {
  const navigate = useNavigate();
  const create = useAction((name: string) => unwrap(api.POST("/api/v1/studies", { body: { name } })), ["studies"]);
  const { values, bind, otherError } = useFields({ name: "" }, create.error);
  const open = ({ id }: Study) => void navigate({ to: "/studies/$study", params: { study: id } });
  return (
    <Form onSubmit={() => create.mutate(values.name, { onSuccess: open })}>
      <TextInput label="Name" required data-autofocus {...bind("name")} />
      <ErrorCallout error={otherError} />
      <Submit loading={create.isPending}>Create the study</Submit>
    </Form>
  );
}

export function NewStudy() {
  const [opened, { open, close }] = useDisclosure();
  return (
    <ForMembers>
      <Button leftSection={<IconPlus size={16} />} onClick={open}>
        New study
      </Button>
      <Modal opened={opened} onClose={close} title="New study">
        <NewStudyForm />
      </Modal>
    </ForMembers>
  );
}

export function RenameStudy({ study }: { study: Study }) {
  const patch = useStudyPatch(study.id);
  return (
    <ForMembers>
      <EditButton
        button="Rename"
        title="Rename the study"
        save="Save"
        value={{ name: study.name }}
        action={patch}
        review={review}
      >
        {(draft, setDraft) => (
          <TextInput
            label="Name"
            description="Links to its page and its figures keep working. Scripts and links that use the old name need the new one."
            required
            data-autofocus
            value={draft.name ?? ""}
            onChange={(event) => setDraft({ name: event.target.value })}
          />
        )}
      </EditButton>
    </ForMembers>
  );
}
