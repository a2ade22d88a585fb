/** Bindings as the API takes them: SLOT is a name or NAME,NAME, and SLOT.STORAGE is a volume. */
import type { Schemas } from "@/api/types";

export type Bindings = Record<string, string>;
type Slot = Schemas["SlotOut"];

export const namesIn = (binding = "") => binding.split(",").filter(Boolean);

/** Those that the plan has a slot for. With only one target to pick from, a slot that needs one gets it. */
export function bindingsFor(slots: Slot[], chosen: Bindings, targets: string[]): Bindings {
  const needy = slots.filter(({ kind, optional }) => !optional && kind.startsWith("target"));
  const obvious = targets.length === 1 && needy.length === 1 ? needy.map(({ name }) => [name, targets[0]]) : [];
  const all: Bindings = { ...Object.fromEntries(obvious), ...chosen };
  return Object.fromEntries(
    Object.entries(all).filter(([key, value]) => value && slots.some(({ name }) => name === key.split(".")[0])),
  );
}

export const unbound = (slots: Slot[], bindings: Bindings) =>
  slots.filter(({ name, optional }) => !optional && !bindings[name]).map(({ name }) => name);
