import type { Labels } from "@/api/types";
import { Callout } from "@/components/ui/callout";

const PARTS = new Map([
  ["cpu", "The CPU was emulated in software."],
  ["pmem", "Other memory or storage posed as PMEM."],
]);

export function EmulatedNote({ labels: { emulated } }: { labels: Labels }) {
  if (!emulated) return null;
  const parts = emulated.split("+").flatMap((part) => PARTS.get(part) ?? []);
  return (
    <Callout tone="warning" title="Emulated">
      {[...parts, "These figures do not show what real hardware would do."].join(" ")}
    </Callout>
  );
}
