import { Anchor, Button, Group, Modal, Textarea, TextInput } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useRouter } from "@tanstack/react-router";
import { useState } from "react";
import { isOvertaken } from "@/api/client";
import type { Schemas } from "@/api/types";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { Form, useFields } from "@/components/ui/form";
import { Loaded } from "@/components/ui/loaded";
import { ForMembers } from "@/features/accounts/only";
import { Clashes, review } from "@/components/ui/overtaken";
import {
  figureAsOpenedQuery,
  MAX_CAPTION,
  MAX_TITLE,
  type SavedFigure,
  savedFigureQuery,
  useFigurePatch,
  useNewFigure,
} from "./queries";
import { StudyInput } from "./study-inputs";

interface Props {
  /** A name or an id. Without one, the dialog asks. */
  study?: string;
  spec: Schemas["FigureSpec"];
  title: string;
  /** The saved figure that is being edited. */
  figureId?: string;
}

function SaveForm({ study, spec, title, saved, opened }: Props & { saved?: SavedFigure; opened?: SavedFigure }) {
  const client = useQueryClient();
  const router = useRouter();
  const create = useNewFigure();
  const update = useFigurePatch(saved?.id ?? "");
  const { values, bind, otherError } = useFields(
    {
      title: saved?.title ?? title.slice(0, MAX_TITLE),
      caption: saved?.caption ?? "",
      study: study ?? saved?.study_id ?? "",
    },
    create.error ?? update.error,
  );
  const [from] = useState({ title: values.title, caption: values.caption });
  const { body, clashes } = review(from, { title: values.title, caption: values.caption }, saved ?? from);
  const viewChanged = saved && opened && JSON.stringify(saved.spec) !== JSON.stringify(opened.spec);
  const overtaken = viewChanged || clashes.length > 0;
  const show = {
    onSuccess(figure: SavedFigure) {
      client.setQueryData(figureAsOpenedQuery(figure.id).queryKey, figure);
      void router.navigate({ href: `/studies/${figure.study_id}#figure-${figure.id}` });
    },
  };
  function add() {
    update.reset();
    create.mutate({ ...values, spec }, show);
  }
  function replace() {
    create.reset();
    update.mutate({ ...body, spec, previous_spec: saved?.spec }, show);
  }
  // A figure with no ticked runs draws its own study, so it cannot hold a view of another.
  const replaceable = saved && (spec.runs?.length || !study || [saved.study_id, saved.study_name].includes(study));
  return (
    <Form onSubmit={replaceable ? replace : add}>
      <TextInput label="Title" required data-autofocus maxLength={MAX_TITLE} {...bind("title")} />
      <Textarea label="Caption" autosize minRows={2} maxLength={MAX_CAPTION} {...bind("caption")} />
      {!study && !saved && (
        <StudyInput
          description="The figure goes on this study's page, and keeps to the ticked runs. A new name creates a study."
          {...bind("study")}
        />
      )}
      {viewChanged && (
        <Callout tone="warning" title="Someone else has changed what this figure shows since you began">
          <Anchor inherit href={`/figures/${saved.id}`} target="_blank" underline="always">
            See theirs in a new tab
          </Anchor>
          Saving yours as a new figure keeps both.
        </Callout>
      )}
      <Clashes of={clashes} />
      <ErrorCallout error={overtaken && isOvertaken(update.error) ? null : otherError} />
      <Group justify="flex-end" gap="xs">
        {replaceable ? (
          <>
            <Button variant="default" loading={create.isPending} onClick={add}>
              Save as a new figure
            </Button>
            <Button type="submit" loading={update.isPending}>
              {overtaken ? "Replace theirs" : `Update figure ${saved.number}`}
            </Button>
          </>
        ) : (
          <Button type="submit" loading={create.isPending}>
            Save to the study
          </Button>
        )}
      </Group>
    </Form>
  );
}

function UpdateForm({ figureId, ...props }: Props & { figureId: string; opened?: SavedFigure }) {
  const saved = useQuery(savedFigureQuery(figureId));
  if (saved.error && !saved.data) {
    return (
      <>
        <ErrorCallout error={saved.error} />
        <SaveForm {...props} />
      </>
    );
  }
  return <Loaded query={saved}>{(found) => <SaveForm {...props} saved={found} />}</Loaded>;
}

/** Saves the builder's view as a figure of a study, and then shows it there. */
export function SaveFigure({ figureId, ...props }: Props) {
  const [opened, { open, close }] = useDisclosure();
  const began = useQuery({ ...figureAsOpenedQuery(figureId ?? ""), enabled: Boolean(figureId) });
  return (
    <ForMembers>
      <Button onClick={open}>{figureId ? "Save changes" : "Save figure"}</Button>
      <Modal opened={opened} onClose={close} title={figureId ? "Save changes" : "Save figure"} size="lg">
        {figureId ? <UpdateForm {...props} figureId={figureId} opened={began.data} /> : <SaveForm {...props} />}
      </Modal>
    </ForMembers>
  );
}
