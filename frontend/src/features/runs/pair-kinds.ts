/** How the labels that people give a run are explained, on launch, on upload and afterwards. */
import type { Pair } from "@/lib/labels";

export const LABELS = { noun: "label", label: "Labels", examples: ["build", "8.0u3"] as Pair };
