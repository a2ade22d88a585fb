/** How the pairs that people give a run are explained, on upload and afterwards. */
import type { Pair } from "@/lib/labels";

export const LABELS = { noun: "label", label: "Labels", examples: ["build", "8.0u3"] as Pair };

export const ROLES = {
  noun: "role",
  label: "Device roles",
  description: "For iostat and perfmon: which devices hold data and which the log. The first match wins.",
  parts: ["device", "role"] as Pair,
  examples: ["nvme0*", "data"] as Pair,
};

export const HINTS = {
  noun: "hint",
  label: "Hints",
  description: "What a file does not say: format, zone, date_order, interval, decimal or encoding.",
  examples: ["zone", "Europe/Berlin"] as Pair,
};
