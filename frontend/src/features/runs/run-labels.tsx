import { Button, Group, Text } from "@mantine/core";
import { useState } from "react";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import type { Labels, Schemas } from "@/api/types";
import { Form } from "@/components/ui/form";
import { LabelList } from "@/components/ui/labels";
import { Section } from "@/components/ui/page";
import { PairsInput } from "@/components/ui/pairs-input";
import { filledPairs, type Pair, repeatedKey } from "@/lib/labels";

export function RunLabels({ run }: { run: Schemas["RunDetail"] }) {
  const [draft, setDraft] = useState<Pair[] | null>(null);
  const save = useAction(
    (labels: Labels) =>
      unwrap(api.PATCH("/api/v1/runs/{run}", { params: { path: { run: run.id } }, body: { labels } })),
    ["runs", "comparisons"],
  );
  function edit() {
    const own = Object.entries(run.user_labels);
    save.reset();
    setDraft(own.length ? own : [["", ""]]);
  }
  function submit(pairs: Pair[]) {
    if (!repeatedKey(pairs)) save.mutate(Object.fromEntries(filledPairs(pairs)), { onSuccess: () => setDraft(null) });
  }
  return (
    <Section
      title="Labels"
      actions={
        !draft && (
          <Button variant="default" size="xs" onClick={edit}>
            Edit labels
          </Button>
        )
      }
    >
      {Object.keys(run.labels).length ? (
        <LabelList labels={run.labels} />
      ) : (
        <Text c="dimmed">None yet. Comparisons group and pair runs by labels, such as platform and storage.</Text>
      )}
      {draft && (
        <Form onSubmit={() => submit(draft)}>
          <PairsInput
            noun="label"
            label="Your labels"
            description="They win over those from the files."
            examples={["build", "8.0u3"]}
            value={draft}
            onChange={setDraft}
            error={repeatedKey(draft) ?? save.error?.message}
          />
          <Group gap="xs">
            <Button type="submit" loading={save.isPending}>
              Save labels
            </Button>
            <Button variant="default" onClick={() => setDraft(null)}>
              Discard
            </Button>
          </Group>
        </Form>
      )}
    </Section>
  );
}
