import { Button, Grid, NativeSelect, SimpleGrid, Stack, Text } from "@mantine/core";
import { useDidUpdate } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useLocation, useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { api, fieldErrors, unwrap } from "@/api/client";
import { useIdempotencyKey } from "@/api/idempotency";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { Callout, ErrorCallout, Message } from "@/components/ui/callout";
import { CodeBlock } from "@/components/ui/code-block";
import { Form } from "@/components/ui/form";
import { IconPlayerPlay } from "@/components/ui/icons";
import { Loading } from "@/components/ui/loaded";
import { Folded, Section } from "@/components/ui/page";
import { ForMembers } from "@/features/accounts/only";
import { targetsQuery } from "@/features/hosts/queries";
import { SAVED } from "@/features/studies/queries";
import { StudyInput } from "@/features/studies/study-inputs";
import { withChosen } from "@/lib/choices";
import { asRecord, joinPair } from "@/lib/labels";
import { type Bindings, bindingsFor, unbound } from "./bindings";
import { applyCommand, PlanPreview, previewSentence } from "./plan-preview";
import { PlanSource } from "./plan-source";
import { savePlan, usePlanPreview, useValidation } from "./queries";
import { SlotFields } from "./slot-fields";
import { useDraft } from "./use-draft";
import { readPlanView } from "./view";

interface Props {
  /** Names the draft in this browser. */
  draftKey: string;
  source: { text: string; built_in?: string | null; bindings?: Bindings; scale?: string };
  /** The name of the study that it belongs to. Else the form asks for one. */
  ownStudy?: string;
}

const STALE = ["plans", "executions", "studies", "comparisons", SAVED];

/** Binds, edits, previews and starts a plan. */
export function PlanForm({ draftKey, source, ownStudy }: Props) {
  const navigate = useNavigate();
  const view = readPlanView(useLocation().search);
  const draft = useDraft(draftKey, source.text);
  const { text, edited } = draft;
  const [editing, setEditing] = useState(edited || view.edit !== undefined || !source.built_in);
  const [named, setStudy] = useState(view.study ?? "");
  const [scale, setScale] = useState(view.scale ?? source.scale ?? "full");
  const [chosen, setChosen] = useState(view.bind ? asRecord(view.bind) : (source.bindings ?? {}));
  useDidUpdate(() => {
    const search = {
      study: named,
      scale,
      bind: Object.entries(chosen).map(joinPair),
      edit: editing ? "yes" : undefined,
    };
    void navigate({ to: ".", search, replace: true, resetScroll: false });
  }, [named, scale, chosen, editing]);

  const validation = useValidation(text);
  const sound = validation.data?.plan;
  // The fields stay while the text is broken in the middle of an edit.
  const [outline, setOutline] = useState(sound);
  if (sound && sound !== outline) setOutline(sound);

  const targets = useQuery(targetsQuery).data ?? [];
  const slots = outline?.slots ?? [];
  const names = targets.map(({ name }) => name);
  const bindings = bindingsFor(slots, chosen, names);
  const open = unbound(slots, bindings);
  const study = ownStudy ?? named.trim();
  const choice = { ...(source.built_in && !edited ? { built_in: source.built_in } : { text }), bindings, scale };
  const began = ownStudy ? { previous_text: source.text } : {};
  const request = { ...choice, study, ...began };
  const preview = usePlanPreview(sound && !open.length ? { ...choice, study: study || null } : null);

  const keyed = useIdempotencyKey();
  const start = useAction(
    (body: Schemas["ApplyIn"]) => unwrap(api.POST("/api/v1/executions", { body, params: keyed(body) })),
    STALE,
  );
  const save = useAction((sent: string) => savePlan(study, { text: sent, bindings, scale, ...began }), STALE);
  function submit() {
    start.mutate(request, {
      onSuccess({ id }) {
        draft.drop();
        void navigate({ to: "/executions/$execution", params: { execution: id } });
      },
    });
  }
  function saved(id: string, sent: string) {
    if (ownStudy) return draft.settle(sent);
    draft.drop();
    void navigate({ to: "/studies/$study/plan", params: { study: id }, search: { edit: editing ? "yes" : undefined } });
  }

  const error = (JSON.stringify(start.variables) === JSON.stringify(request) && start.error) || preview.error;
  const errors = fieldErrors(error);
  const broken = validation.data && !sound;
  const settings = (plan: Partial<Props["source"]>) =>
    JSON.stringify([plan.scale, Object.entries(plan.bindings ?? {}).sort()]);
  const unsaved = edited || settings(source) !== settings({ scale, bindings });

  return (
    <Grid gutter="md">
      <Grid.Col span={{ base: 12, md: 7 }}>
        <Stack>
          <Section title="Your hosts" about="The plan names slots. Say what stands in each.">
            {outline ? (
              <SlotFields slots={slots} targets={targets} value={bindings} errors={errors} onChange={setChosen} />
            ) : broken ? (
              <Text c="dimmed">The slots appear once the plan has no problems.</Text>
            ) : (
              <Loading />
            )}
          </Section>
          <PlanSource draft={draft} validation={validation} editing={editing} onEditing={setEditing} />
        </Stack>
      </Grid.Col>
      <Grid.Col span={{ base: 12, md: 5 }}>
        <Section title="What will run">
          <Text fz="lg" fw={500} role="status">
            {broken
              ? "Correct the plan to see its runs."
              : open.length
                ? `Fill in ${open.join(", ")} to see its runs.`
                : preview.data && previewSentence(preview.data)}
          </Text>
          <Form onSubmit={submit}>
            <SimpleGrid cols={{ base: 1, xs: ownStudy ? 1 : 2 }}>
              {!ownStudy && (
                <StudyInput
                  description="A new name creates one."
                  value={named}
                  onChange={setStudy}
                  error={errors.study}
                />
              )}
              <NativeSelect
                label="Scale"
                description={outline?.scales.find(({ name }) => name === scale)?.description}
                data={withChosen(outline?.scales.map(({ name }) => ({ value: name, label: name })) ?? [], scale)}
                value={scale}
                error={errors.scale}
                onChange={(event) => setScale(event.target.value)}
              />
            </SimpleGrid>
            <ErrorCallout error={error} />
            {preview.data?.obstacle && (
              <Callout tone="warning">
                <Message>{preview.data.obstacle}</Message>
              </Callout>
            )}
            <ForMembers>
              <SimpleGrid cols={2} spacing="xs">
                <Button
                  type="submit"
                  leftSection={<IconPlayerPlay size={17} />}
                  loading={start.isPending}
                  disabled={!preview.data?.runs || Boolean(preview.data.obstacle) || preview.outdated}
                >
                  Start
                </Button>
                <Button
                  variant="default"
                  disabled={!sound || !unsaved}
                  loading={save.isPending}
                  onClick={(event) =>
                    event.currentTarget.form?.reportValidity() &&
                    save.mutate(text, { onSuccess: (id) => saved(id, text) })
                  }
                >
                  {unsaved ? "Save on the study" : "Saved"}
                </Button>
              </SimpleGrid>
            </ForMembers>
            <ErrorCallout error={save.variables === text ? save.error : null} />
          </Form>
          <div aria-busy={preview.outdated}>{preview.data && <PlanPreview preview={preview.data} />}</div>
          <Folded title="The same from the command line">
            <CodeBlock name="the command">{applyCommand(request)}</CodeBlock>
          </Folded>
        </Section>
      </Grid.Col>
    </Grid>
  );
}
