// Okabe and Ito's colour-blind-safe palette. Its black becomes grey and its yellow darker, to show on both themes.
const STORAGE = new Map([
  ["nvme", "#0072b2"],
  ["san", "#56b4e9"],
  ["pmem-disk", "#e69f00"],
  ["pmem", "#d55e00"],
  ["pmem-aware", "#cc79a7"],
  ["ram", "#009e73"],
  ["cxl", "#c9bb1c"],
  ["disk", "#8691a0"],
]);
// For all that is no known storage kind. After Paul Tol's schemes, which are colour-blind-safe too.
const OTHERS = ["#6677dd", "#ee7733", "#44aa99", "#aa4499", "#999933", "#33bbee", "#cc6677", "#997755"];

export const nthColour = (place: number) => OTHERS[place % OTHERS.length] as string;

/** The same for a storage kind on every page. A kind of the user's own takes its colour from its name. */
export function storageColour(storage: string | undefined): string {
  const hash = [...(storage ?? "")].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 9973, 0);
  return STORAGE.get(storage ?? "") ?? nthColour(hash);
}
