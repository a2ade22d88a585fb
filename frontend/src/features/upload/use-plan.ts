import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { api, unwrap } from "@/api/client";
import type { Schemas } from "@/api/types";
import { rowsOf } from "./rows";
import { faultsOf, planRules, type Rules } from "./rules";
import type { Files } from "./use-files";

export type LeftOut = Pick<Schemas["Skipped"], "name" | "reason" | "run_id">;

/** The runs that the files would form. It follows the rules as they are typed, and sends no file again. */
export function usePlan({ entries, common, busy }: Files, rules: Rules) {
  const { files, unreadable } = useMemo(() => {
    const files: Schemas["FileFacts"][] = [];
    const unreadable: LeftOut[] = [];
    for (const { name, sha256, format, error } of entries) {
      if (sha256 && (!error || rules.keepUnreadable)) files.push({ name, sha256, format });
      else unreadable.push({ name, reason: "It cannot be read.", run_id: null });
    }
    return { files, unreadable };
  }, [entries, rules.keepUnreadable]);
  const [fault] = Object.values(faultsOf(rules));
  const wanted = useMemo(
    () => (fault || busy || !files.length ? null : { ...planRules(rules), hints: common, files }),
    [fault, busy, rules, common, files],
  );
  const [body] = useDebouncedValue(wanted, 300);
  const key = useMemo(() => JSON.stringify(body), [body]);
  const query = useQuery({
    queryKey: ["plan", key],
    queryFn: ({ signal }) => unwrap(api.POST("/api/v1/uploads/plan", { body: body ?? { files: [] }, signal })),
    enabled: body !== null,
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
  const plan = fault || query.error || !files.length ? undefined : query.data;
  const rows = useMemo(() => plan && rowsOf(plan, entries), [plan, entries]);
  return {
    rows,
    leftOut: [...unreadable, ...(plan?.skipped ?? [])],
    fault: files.length ? fault : "None of these files can be read. A hint may help.",
    error: wanted && query.error,
    /** The rows are those of the rules and files on the screen. */
    current: wanted !== null && wanted === body && query.isSuccess && !query.isPlaceholderData,
    async planAgain() {
      const { data } = await query.refetch({ throwOnError: true });
      const stored = data?.skipped.filter((file) => file.code === "known").map((file) => file.name);
      return { rows: data ? rowsOf(data, entries) : [], stored: new Set(stored) };
    },
  };
}
