import { TextInput } from "@mantine/core";
import { useMemo, useState } from "react";
import { api, fieldErrors, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { Form, Submit, useFields } from "@/components/ui/form";
import { YamlInput } from "@/components/ui/yaml-input";
import { definitionText, EXAMPLE, readDefinition } from "./definition";

export function CommandForm({ of, onDone }: { of?: Schemas["CommandOut"]; onDone: () => void }) {
  const [text, setText] = useState(() => (of ? definitionText(of.definition) : EXAMPLE));
  const save = useAction(
    ({ name, text }: { name: string; text: string }) => {
      const definition = readDefinition(text).value();
      return unwrap(
        of
          ? api.PUT("/api/v1/commands/{command}", { params: { path: { command: name } }, body: { definition } })
          : api.POST("/api/v1/commands", { body: { name, definition } }),
      );
    },
    ["commands", "workloads"],
  );
  const { values, bind, otherError } = useFields({ name: of?.name ?? "" }, save.error);
  const refusal = save.variables?.text === text ? save.error : null;
  const checked = useMemo(() => {
    const { problems, locate } = readDefinition(text);
    return { text, problems: [...problems, ...locate(fieldErrors(refusal))] };
  }, [text, refusal]);
  const sound = !checked.problems.length;
  return (
    <Form onSubmit={() => sound && save.mutate({ name: values.name.trim(), text }, { onSuccess: onDone })}>
      <TextInput
        label="Name"
        description="It is launched as the workload of this name."
        required
        disabled={Boolean(of)}
        data-autofocus
        {...bind("name")}
      />
      <YamlInput name="The command's definition" text={text} checked={checked} onChange={setText} />
      <Callout tone="warning">Every member can then run it on any target, as that target's user.</Callout>
      <ErrorCallout error={sound && refusal ? otherError : null} />
      <Submit loading={save.isPending}>Save the command</Submit>
    </Form>
  );
}
