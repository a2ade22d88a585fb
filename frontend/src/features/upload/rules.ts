import type { Schemas } from "@/api/types";
import { filledPairs, type Pair, repeatedKey } from "@/lib/labels";
import { parseSeconds } from "@/lib/time";

/** How files become runs, as the form holds it. */
export interface Rules {
  study: string;
  pattern: string;
  group: NonNullable<Schemas["PlanIn"]["group"]>;
  platform: string;
  storage: string;
  labels: Pair[];
  roles: Schemas["RoleRule"][];
  start: string;
  end: string;
  keepUnreadable: boolean;
}

export const firstRules = (study = ""): Rules => ({
  study,
  pattern: "",
  group: "folder",
  platform: "",
  storage: "",
  labels: [],
  roles: [],
  start: "",
  end: "",
  keepUnreadable: false,
});

function labelsOf({ platform, storage, labels }: Rules): Pair[] {
  return filledPairs([...Object.entries({ platform, storage }).filter(([, value]) => value.trim()), ...labels]);
}

function windowOf({ start, end }: Rules): Schemas["WindowIn"] | null {
  if (!start.trim() && !end.trim()) return null;
  return { start: parseSeconds(start.trim() || "0"), end: parseSeconds(end), clock: "elapsed" };
}

/** What keeps the rules from being sent, by field. */
export function faultsOf(rules: Rules): { study?: string; labels?: string; window?: string } {
  const window = windowOf(rules);
  const repeated = repeatedKey(labelsOf(rules));
  return {
    ...(!rules.study.trim() && !/\{study\}/i.test(rules.pattern) && { study: "Name a study to see the runs." }),
    ...(repeated && { labels: repeated }),
    ...(window &&
      !(window.start < window.end) && { window: "Give the window a start and a later end, such as 5m and 35m." }),
  };
}

export const planRules = (rules: Rules): Omit<Schemas["PlanIn"], "files"> => ({
  study: rules.study.trim() || null,
  pattern: rules.pattern.trim() || null,
  group: rules.group,
  labels: Object.fromEntries(labelsOf(rules)),
  roles: rules.roles,
  window: windowOf(rules),
});
