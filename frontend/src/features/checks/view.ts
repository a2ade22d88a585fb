/** A gate as a batch's URL holds it. The names are those of `pmemdash check`. */
import type { operations } from "@/api/generated/schema";
import type { Schemas } from "@/api/types";
import { valuesByKey } from "@/lib/labels";
import { searchOf } from "@/lib/search";
import { flags, shellCommand } from "@/lib/shell";

const LISTS = ["metric", "where", "baseline-where", "across", "ignore"] as const;

export const readBatchSearch = searchOf(["finish", "claims", "against", "tolerance", "all-cases"], [...LISTS]);
export type GateView = Omit<ReturnType<typeof readBatchSearch>, "finish">;

export type Report = operations["check_batch"]["responses"][200]["content"]["application/json"];

export const YES = "yes";

/** Null until the view asks a whole question. */
export function requestOf(batch: string, view: GateView): Schemas["CheckRequest"] | null {
  const { against, metric, tolerance, across, ignore } = view;
  if (view.claims === YES) return { batch, claims: true };
  if (!against || !metric?.length || !tolerance) return null;
  return {
    ...{ batch, against, across, ignore },
    metrics: metric,
    tolerance_percent: Number(tolerance),
    where: valuesByKey(view.where),
    baseline_where: valuesByKey(view["baseline-where"]),
    all_cases: view["all-cases"] === YES,
  };
}

export function checkCommand(batch: string, view: GateView): string {
  const start = ["pmemdash", "check", "--batch", batch];
  if (view.claims === YES) return shellCommand([[...start, "--claims"]]);
  return shellCommand([
    start,
    ["--against", view.against ?? "STUDY", "--tolerance", view.tolerance ?? "PERCENT"],
    ...LISTS.flatMap((name) => flags(`--${name}`, view[name])),
    ...(view["all-cases"] === YES ? [["--all-cases"]] : []),
  ]);
}
