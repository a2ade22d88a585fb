import { List, TagsInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { api, unwrap } from "@/api/client";
import { useLiveAnswer } from "@/api/live-answer";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { Form, Submit } from "@/components/ui/form";
import { PairsInput } from "@/components/ui/pairs-input";
import { LABELS } from "@/features/runs/pair-kinds";
import { StudyInput } from "@/features/studies/study-inputs";
import { filledPairs, type Pair, repeatedKey } from "@/lib/labels";
import { count } from "@/lib/numbers";

type Selection = Pick<Schemas["MoveIn"], "runs" | "filter">;
type Answer = Schemas["BulkOut"];

interface Props {
  selection: Selection;
  onDone: (said: string) => void;
}

interface ChangeProps<Body> {
  verb: string;
  /** Null until the form says what to do. */
  body: Body | null;
  preview: (body: Body) => Promise<Answer>;
  apply: (body: Body & { expected_count: number }) => Promise<Answer>;
  onDone: (runs: string) => void;
  children: ReactNode;
}

/** Says what would change, and then changes that many runs or none. */
function BulkChange<Body>({ verb, body, preview, apply, onDone, children }: ChangeProps<Body>) {
  const change = useAction(apply, ["runs", "studies"]);
  const [refusals, setRefusals] = useState(0); // after one, the count is asked for anew
  const answer = useLiveAnswer(`bulk ${verb} ${refusals}`, body, preview);
  const counted = answer.error ? undefined : answer.data;
  const ready = body && !answer.outdated && counted && counted.changed_count > 0;
  const submit = () =>
    ready &&
    change.mutateAsync({ ...body, expected_count: counted.run_count }).then(
      (done) => onDone(count(done.changed_count, "run")),
      () => setRefusals(refusals + 1),
    );
  return (
    <Form onSubmit={submit}>
      {children}
      {counted && (
        <Callout tone="info" title={`${counted.changed_count} of ${count(counted.run_count, "run")} will change.`}>
          {counted.notes.length > 0 && (
            <List size="sm" spacing={4}>
              {counted.notes.map((note) => (
                <List.Item key={note}>{note}</List.Item>
              ))}
            </List>
          )}
        </Callout>
      )}
      <ErrorCallout error={answer.error ?? change.error} />
      <Submit disabled={!ready} loading={change.isPending}>
        {verb} {counted ? count(counted.changed_count, "run") : "runs"}
      </Submit>
    </Form>
  );
}

export function RelabelForm({ selection, onDone }: Props) {
  const [pairs, setPairs] = useState<Pair[]>([["", ""]]);
  const [remove, setRemove] = useState<string[]>([]);
  const filled = filledPairs(pairs);
  const whole = filled.flat().every(Boolean) && !repeatedKey(pairs) && filled.length + remove.length > 0;
  return (
    <BulkChange
      verb="Relabel"
      body={whole ? { ...selection, set: Object.fromEntries(filled), remove } : null}
      preview={(body) => unwrap(api.POST("/api/v1/runs/relabel/preview", { body }))}
      apply={(body) => unwrap(api.POST("/api/v1/runs/relabel", { body }))}
      onDone={(runs) => onDone(`Relabelled ${runs}.`)}
    >
      <PairsInput
        {...LABELS}
        label="Labels to set"
        description="Their other labels stay."
        value={pairs}
        onChange={setPairs}
        error={repeatedKey(pairs)}
      />
      <TagsInput
        label="Labels to remove"
        placeholder="A label’s name, then Enter"
        value={remove}
        onChange={setRemove}
      />
    </BulkChange>
  );
}

export function MoveForm({ selection, onDone }: Props) {
  const [to, setTo] = useState("");
  return (
    <BulkChange
      verb="Move"
      body={to.trim() ? { ...selection, to } : null}
      preview={(body) => unwrap(api.POST("/api/v1/runs/move/preview", { body }))}
      apply={(body) => unwrap(api.POST("/api/v1/runs/move", { body }))}
      onDone={(runs) => onDone(`Moved ${runs} to ${to.trim()}.`)}
    >
      <StudyInput label="To the study" value={to} onChange={setTo} />
    </BulkChange>
  );
}
