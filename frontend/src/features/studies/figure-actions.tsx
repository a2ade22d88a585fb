import { Textarea, TextInput } from "@mantine/core";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { EditButton } from "@/components/ui/edit-button";
import { ButtonLink } from "@/components/ui/links";
import { ForMembers } from "@/features/accounts/only";
import { review } from "@/components/ui/overtaken";
import { specToSearch } from "@/features/compare/view";
import {
  figureAsOpenedQuery,
  inFigure,
  MAX_CAPTION,
  MAX_TITLE,
  SAVED,
  type SavedFigure,
  useFigurePatch,
} from "./queries";

function builderSearch({ spec: whole, request, study_name, id }: SavedFigure) {
  const spec = { ...whole, runs: request.runs }; // without those in the bin
  return { study: spec.runs?.length ? undefined : study_name, figure: id, ...specToSearch(spec) };
}

/** Edit, caption and remove. */
export function FigureActions({ figure, onRemoved }: { figure: SavedFigure; onRemoved?: () => Promise<void> }) {
  const client = useQueryClient();
  const words = useFigurePatch(figure.id);
  const remove = useMutation({
    mutationFn: () => unwrap(api.DELETE("/api/v1/figures/{figure_id}", inFigure(figure.id))),
    async onSuccess() {
      await onRemoved?.();
      await client.invalidateQueries({ queryKey: [SAVED] });
    },
  });
  return (
    <ForMembers>
      <ButtonLink
        to="/compare"
        search={builderSearch(figure)}
        onClick={() => client.setQueryData(figureAsOpenedQuery(figure.id).queryKey, figure)}
        variant="default"
        size="compact-xs"
      >
        Edit
      </ButtonLink>
      <EditButton
        button="Caption"
        title={`Title and caption of figure ${figure.number}`}
        save="Save"
        value={{ title: figure.title, caption: figure.caption }}
        action={words}
        review={review}
      >
        {(draft, setDraft) => (
          <>
            <TextInput
              label="Title"
              required
              maxLength={MAX_TITLE}
              value={draft.title ?? ""}
              onChange={(event) => setDraft({ ...draft, title: event.target.value })}
            />
            <Textarea
              label="Caption"
              data-autofocus
              autosize
              minRows={3}
              maxLength={MAX_CAPTION}
              value={draft.caption ?? ""}
              onChange={(event) => setDraft({ ...draft, caption: event.target.value })}
            />
          </>
        )}
      </EditButton>
      <ConfirmButton
        small
        label="Remove"
        question={`Remove figure ${figure.number}?`}
        consequence={`“${figure.title}”, its caption and its comments go for everyone, and links to it stop working. Its runs stay.`}
        action={remove}
      />
    </ForMembers>
  );
}
