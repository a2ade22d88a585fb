/** A plan's runs as the grid shows them, and as they are sent. */
import type { Labels, Schemas } from "@/api/types";
import type { Hints } from "@/features/results/hints";
import { dayOf, startOfDay } from "@/lib/time";
import { type Entry, fileKey } from "./inspection";

export interface Row {
  /** The same for the same files, so that edits outlast a new plan. */
  key: string;
  title: string;
  run: Schemas["PlannedRun"];
  entries: Entry[];
}

/** What was typed over a row. An empty label takes the planned one away. */
export interface Edit {
  unticked?: boolean;
  study?: string;
  day?: string;
  labels?: Labels;
}
export type Edits = ReadonlyMap<string, Edit>;

function titleOf([first = "", ...others]: string[]): string {
  if (!others.length) return first;
  const folder = first.slice(0, first.lastIndexOf("/") + 1);
  return folder && others.every((name) => name.startsWith(folder)) ? folder : `${first} and ${others.length} more`;
}

export function rowsOf(plan: Schemas["Plan"], entries: Entry[]): Row[] {
  const byKey = new Map(entries.map((entry) => [fileKey(entry), entry]));
  return plan.runs.map((run) => ({
    key: run.files.map(fileKey).sort().join("\n"),
    title: titleOf(run.files.map((file) => file.name)),
    run,
    entries: run.files.flatMap((file) => byKey.get(fileKey(file)) ?? []),
  }));
}

/** The earliest day that a row's files give. */
export const filesDay = (row: Row) => row.entries.flatMap((entry) => dayOf(entry.measured_at) || []).sort()[0] ?? "";

/** Files that join a stored run take its study, labels and date. */
export function editedRun({ run, entries }: Row, given: Edit | undefined, common: Hints): Schemas["PlannedRun"] {
  const edit = (!run.add_to && given) || {};
  const own = new Map(entries.map((entry) => [fileKey(entry), entry.hints]));
  return {
    ...run,
    study: edit.study?.trim() || run.study,
    measured_at: edit.day === undefined ? run.measured_at : startOfDay(edit.day),
    labels: Object.fromEntries(Object.entries({ ...run.labels, ...edit.labels }).filter(([, value]) => value.trim())),
    files: run.files.map((file) => ({ ...file, hints: { ...common, ...own.get(fileKey(file)) } })),
  };
}
