import { Group } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { Loaded } from "@/components/ui/loaded";
import { ForMembers } from "@/features/accounts/only";
import { inspectFiles } from "@/features/upload/send";
import { type Hints, HintsButton } from "./hints";
import { ValueMapButton, ValueMapFields } from "./value-map";

type Artifact = Schemas["ArtifactOut"];

/** A table's own words are not stored apart from it, so the file is inspected once more. */
function StoredValues({ file, ...fields }: { file: Artifact; hints: Hints; onChange: (hints: Hints) => void }) {
  const values = useQuery({
    queryKey: ["label values", file.id, file.hints],
    async queryFn() {
      const params = { path: { artifact_id: file.id } };
      const content = await unwrap(api.GET("/api/v1/artifacts/{artifact_id}/content", { params, parseAs: "blob" }));
      const [found] = await inspectFiles([{ path: file.name, content }], { ...file.hints, value_map: null });
      if (found?.error) throw new Error(found.error);
      return found?.label_values ?? [];
    },
  });
  return <Loaded query={values}>{(found) => <ValueMapFields values={found} {...fields} />}</Loaded>;
}

export function StoredHints({ file }: { file: Artifact }) {
  const params = { path: { artifact_id: file.id } };
  const save = useAction(
    (hints: Hints) => unwrap(api.PATCH("/api/v1/artifacts/{artifact_id}", { params, body: { hints } })),
    ["runs"],
  );
  return (
    <ForMembers>
      <Group gap={6} justify="flex-end">
        {file.format === "table" && (
          <ValueMapButton file={file.name} value={file.hints} action={save}>
            {(draft, setDraft) => <StoredValues file={file} hints={draft} onChange={setDraft} />}
          </ValueMapButton>
        )}
        <HintsButton subject={file.name} value={file.hints} action={save} />
      </Group>
    </ForMembers>
  );
}
