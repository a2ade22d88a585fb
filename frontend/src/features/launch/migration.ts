/** A launch's migration as the form and its URL hold it: text, by the API's names. An empty field takes the default. */
import type { Schemas } from "@/api/types";
import { flags } from "@/lib/shell";

type Migration = NonNullable<Schemas["LaunchIn"]["migration"]>;
export type MigrationValues = Partial<Record<keyof Migration, string>>;

const FLAGS = {
  to: "--migrate-to",
  after_s: "--migrate-after",
  count: "--migrate-count",
  deadline_s: "--migrate-deadline",
  recovery_limit_s: "--migrate-recovery-limit",
  storage: "--migrate-storage",
  datastore: "--migrate-datastore",
  bandwidth: "--migrate-bandwidth",
} satisfies Partial<Record<keyof Migration, string>>;

/** The API reads numbers from text, and refuses at its field what is none. */
export function migrationRequest(values: MigrationValues): Migration {
  const filled = Object.entries(values).flatMap(([name, value]) => (value.trim() ? [[name, value.trim()]] : []));
  return { to: "", ...Object.fromEntries(filled), auto_converge: values.auto_converge === "true" || undefined };
}

export function migrationFlags(migration: Migration | null | undefined): string[][] {
  if (!migration) return [];
  return [
    ...(Object.keys(FLAGS) as (keyof typeof FLAGS)[]).flatMap((name) =>
      flags(FLAGS[name], migration[name] == null ? [] : [String(migration[name])]),
    ),
    ...(migration.auto_converge ? [["--auto-converge"]] : []),
  ];
}
