import { Checkbox, NativeSelect, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { ErrorCallout } from "@/components/ui/callout";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { DialogButton } from "@/components/ui/dialog-button";
import { Form, Submit, useFields } from "@/components/ui/form";
import { ForMembers } from "@/features/accounts/only";
import { useIsAdmin } from "@/features/accounts/queries";
import { savedFiltersQuery } from "./queries";
import { type Filter, isFiltered, type RunsView, signature, viewOf } from "./view";

type Saved = Schemas["SavedFilterOut"];

const STALE = ["saved-filters"];
const pathOf = (saved: Saved) => ({ path: { filter_id: saved.id } });

function SaveForm({ filter, saved, onDone }: { filter: Filter; saved?: Saved; onDone: () => void }) {
  const [shared, setShared] = useState(saved?.shared ?? false);
  const save = useAction(
    (name: string) =>
      saved
        ? unwrap(api.PATCH("/api/v1/saved-filters/{filter_id}", { params: pathOf(saved), body: { name, shared } }))
        : unwrap(api.POST("/api/v1/saved-filters", { body: { name, shared, filter } })),
    STALE,
  );
  const { values, bind, otherError } = useFields({ name: saved?.name ?? "" }, save.error);
  return (
    <Form onSubmit={() => save.mutate(values.name, { onSuccess: onDone })}>
      <TextInput label="Name" required data-autofocus maxLength={200} {...bind("name")} />
      <ForMembers>
        <Checkbox label="Share it with the team" checked={shared} onChange={() => setShared(!shared)} />
      </ForMembers>
      <ErrorCallout error={otherError} />
      <Submit loading={save.isPending}>Save</Submit>
    </Form>
  );
}

function Remove({ saved }: { saved: Saved }) {
  const remove = useAction(
    () => unwrap(api.DELETE("/api/v1/saved-filters/{filter_id}", { params: pathOf(saved) })),
    STALE,
  );
  return (
    <ConfirmButton
      small
      label="Remove filter"
      question={`Remove the filter “${saved.name}”?`}
      consequence={`${saved.shared ? "The whole team loses it. " : ""}Its runs are not touched.`}
      action={remove}
    />
  );
}

export function SavedFilters({ filter, onPick }: { filter: Filter; onPick: (view: RunsView) => void }) {
  const all = useQuery(savedFiltersQuery).data ?? [];
  const isAdmin = useIsAdmin();
  const [picked, setPicked] = useState("");
  const matching = all.filter((saved) => signature(saved.filter) === signature(filter));
  const current = matching.find(({ id }) => id === picked) ?? matching[0];
  const own = current?.mine ? current : undefined;
  function pick(id: string) {
    setPicked(id);
    onPick(viewOf(all.find((saved) => saved.id === id)?.filter ?? {}));
  }
  const nameOf = ({ name, mine, shared, owner }: Saved) => name + (mine ? (shared ? " · shared" : "") : ` · ${owner}`);
  return (
    <>
      {all.length > 0 && (
        <NativeSelect
          aria-label="Saved filters"
          size="xs"
          maw={220}
          data={[{ value: "", label: "Saved filters" }, ...all.map((one) => ({ value: one.id, label: nameOf(one) }))]}
          value={current?.id ?? ""}
          onChange={(event) => pick(event.target.value)}
        />
      )}
      {isFiltered(filter) && (
        <DialogButton
          size="compact-xs"
          label={own ? "Edit filter" : "Save filter"}
          title={own ? "Edit the saved filter" : "Save this filter"}
        >
          {(close) => <SaveForm filter={filter} saved={own} onDone={close} />}
        </DialogButton>
      )}
      {current && (own || isAdmin) && <Remove saved={current} />}
    </>
  );
}
