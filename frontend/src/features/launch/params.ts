/** A workload's form fields, from the JSON Schema of its parameters. */
import type { Schemas } from "@/api/types";

interface Schema {
  type?: string;
  enum?: unknown[];
  const?: unknown;
  anyOf?: Schema[];
  $ref?: string;
  title?: string;
  description?: string;
  default?: unknown;
  advanced?: boolean;
  admin_only?: boolean;
  multiline?: boolean;
  properties?: Record<string, Schema>;
  required?: string[];
  $defs?: Record<string, Schema>;
}

export interface Param {
  name: string;
  title: string;
  description?: string;
  /** Absent for free text. The API reads numbers from text, as it does for the command line. */
  choices?: string[];
  default: unknown;
  required: boolean;
  advanced: boolean;
  adminOnly: boolean;
  multiline: boolean;
}

export function paramsOf(workload: Schemas["WorkloadOut"]): Param[] {
  const root: Schema = workload.params_schema;
  const resolve = (schema: Schema) => root.$defs?.[schema.$ref?.split("/").at(-1) ?? ""] ?? schema;
  const choicesOf = (kind: Schema) =>
    kind.type === "boolean" ? [true, false] : "const" in kind ? [kind.const] : kind.enum;
  return Object.entries(root.properties ?? {}).map(([name, schema]) => {
    const choices = (schema.anyOf ?? [schema])
      .map(resolve)
      .filter((kind) => kind.type !== "null")
      .map(choicesOf);
    return {
      name,
      title: schema.title ?? name,
      description: schema.description,
      choices: choices.every(Boolean) ? choices.flat().map(String) : undefined,
      default: schema.default,
      required: root.required?.includes(name) ?? false,
      adminOnly: schema.admin_only ?? false,
      advanced: schema.advanced ?? false,
      multiline: schema.multiline ?? false,
    };
  });
}

/** The choices that a target's last check ruled out. The API refuses them too, so this only saves a try. */
export function missingChoices(workload: string, param: Param, facts: Schemas["TargetOut"]["facts"]): string[] {
  if (workload !== "fio" || param.name !== "ioengine" || !facts?.fio_engines.length) return [];
  return param.choices?.filter((engine) => !facts.fio_engines.includes(engine)) ?? [];
}

/** What was entered. A file's text is sent as it is, so that a refusal counts its lines rightly. */
export function paramsRequest(values: Record<string, string>, workload?: Schemas["WorkloadOut"]) {
  const texts = (workload ? paramsOf(workload) : []).filter((param) => param.multiline).map(({ name }) => name);
  return Object.fromEntries(
    Object.entries(values)
      .filter(([, value]) => value.trim())
      .map(([name, value]) => [name, texts.includes(name) ? value : value.trim()]),
  );
}
