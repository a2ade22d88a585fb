import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useRef, useState } from "react";
import type { Schemas } from "@/api/types";
import { inParts } from "./parts";
import type { Row } from "./rows";
import { storeRuns } from "./send";
import type { LeftOut } from "./use-plan";

export interface Outcome {
  batch?: string;
  studies: string[];
  runCount: number;
  leftOut: LeftOut[];
}

interface Order {
  rows: Row[];
  leftOut: LeftOut[];
  planAgain: () => Promise<{ rows: Row[]; stored: Set<string> }>;
  /** A row as it is to be stored, or null if it is unticked. */
  runOf: (row: Row) => Schemas["PlannedRun"] | null;
}

/** An import that has begun. */
interface Begun {
  outcome: Outcome;
  answered: Set<string>;
  /** The rows of the part whose answer did not come. The server may have stored them all the same. */
  unanswered: Row[];
}

/** Stores runs in parts. After a break, the next call plans again and sends only what is missing. */
export function useImport(onDone: (outcome: Outcome) => void) {
  const client = useQueryClient();
  const begun = useRef<Begun>(null);
  const [progress, setProgress] = useState({ stored: 0, share: 0 });

  async function send({ rows: shown, leftOut, planAgain, runOf }: Order) {
    const { rows, stored } = begun.current ? await planAgain() : { rows: shown, stored: new Set<string>() };
    const state = (begun.current ??= {
      outcome: { studies: [], runCount: 0, leftOut },
      answered: new Set(),
      unanswered: [],
    });
    const { outcome } = state;
    outcome.runCount += state.unanswered.filter(({ run }) => run.files.every((file) => stored.has(file.name))).length;
    state.unanswered = [];

    const missing = rows.filter((row) => !state.answered.has(row.key) && runOf(row));
    let sent = 0;
    for (const { items, sources } of inParts(missing, (row) => row.entries.map((entry) => entry.from))) {
      const report = (share: number) =>
        setProgress({ stored: outcome.runCount, share: (sent + share * items.length) / missing.length });
      report(0);
      const runs = items.flatMap((row) => runOf(row) ?? []);
      outcome.studies = [...new Set([...outcome.studies, ...runs.map((run) => run.study)])];
      state.unanswered = [...items];
      const answer = await storeRuns(sources, runs, outcome.batch, report);
      for (const { key } of state.unanswered.splice(0)) state.answered.add(key);
      outcome.batch = answer.batch;
      outcome.runCount += answer.runs.length;
      outcome.leftOut = [...outcome.leftOut, ...answer.skipped];
      sent += items.length;
    }
    begun.current = null;
    return outcome;
  }

  const action = useMutation({
    mutationFn: send,
    onSuccess: onDone,
    onSettled: () => void client.invalidateQueries({ queryKey: ["studies"] }),
  });
  return { action, progress };
}
