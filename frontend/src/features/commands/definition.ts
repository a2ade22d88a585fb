/** A command's definition as YAML, with the API's refusals put on their lines. */
import { isNode, LineCounter, parseDocument, stringify } from "yaml";
import type { Schemas } from "@/api/types";
import type { Problem } from "@/components/ui/yaml-editor";

export const EXAMPLE = `title: Sequential write with dd
parameters:
  - {name: megabytes, type: integer, default: 256, minimum: 1}
volume_roles: [data]  # each is a folder of the run's own, such as $VOLUME_DATA
run:
  argv:
    - sh
    - -c
    - dd if=/dev/zero of="$VOLUME_DATA/file" bs=1M count="$PARAM_MEGABYTES" conv=fsync
  deadline: 10m
results: []  # the files that it leaves to be parsed, such as "*.json"
`;

const isEmpty = (value: unknown) => value === null || value === "" || (Array.isArray(value) && !value.length);

/** An argument may be empty, so only the keys of mappings are left out. */
export const definitionText = (definition: object) =>
  stringify(definition, (key, value) => (/^[a-z]/.test(key) && isEmpty(value) ? undefined : value), { lineWidth: 0 });

export function readDefinition(text: string) {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  function problemAt(offset: number, path: string, message: string): Problem {
    const { line, col } = lineCounter.linePos(offset);
    return { line, column: col, path, message };
  }
  /** A key that is missing is put on the nearest one around it. */
  function offsetOf(path: string[]): number {
    const node = document.getIn(path, true);
    return isNode(node) && node.range ? node.range[0] : path.length ? offsetOf(path.slice(0, -1)) : 0;
  }
  return {
    problems: document.errors.map(({ pos, message }) => problemAt(pos[0], "", message)),
    value: () => document.toJS() as Schemas["CommandIn"]["definition"],
    /** `fields` are an ApiError's. */
    locate: (fields: Record<string, string>) =>
      Object.entries(fields).flatMap(([field, message]) => {
        const [top, ...path] = field.split(".");
        return top === "definition" ? problemAt(offsetOf(path), path.join("."), message) : [];
      }),
  };
}
