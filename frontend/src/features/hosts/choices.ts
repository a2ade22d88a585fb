/** Options of the selects that pick a target or a volume. */
import { type Choice, withChosen } from "@/lib/choices";
import { valueName } from "@/lib/labels";
import type { Target } from "./queries";

export function targetChoices(targets: Target[], chosen: string, none?: string) {
  return withChosen(targets.map(targetChoice), chosen, none);
}

export const targetChoice = ({ name, platform, host }: Target): Choice => ({
  value: name,
  label: platform === "native" ? name : `${name} · ${valueName("platform", platform)} guest on ${host}`,
});

export function volumeChoices(target: Target | undefined, chosen: string, none?: string) {
  const storageName = (storage: string) => valueName("storage", storage, { platform: target?.platform ?? "native" });
  const known = (target?.volumes ?? []).map(({ name, storage, kind }) => ({
    value: name,
    label: [
      name,
      (storage !== name || storageName(storage).startsWith("vPMEM")) && storageName(storage),
      kind === "device" && "overwrites the device",
    ]
      .filter(Boolean)
      .join(" · "),
  }));
  return withChosen(known, chosen, none);
}
