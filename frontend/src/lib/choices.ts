/** The options of selects. */

export interface Choice {
  value: string;
  label: string;
}

export const same = (value: string): Choice => ({ value, label: value });

/** What a link names is shown as asked, never swapped. `none` names the empty value, where that can be picked. */
export function withChosen(known: Choice[], chosen: string, none?: string): Choice[] {
  const all = none ? [{ value: "", label: none }, ...known] : known;
  return all.some((one) => one.value === chosen) ? all : [{ value: chosen, label: chosen || "None" }, ...all];
}
