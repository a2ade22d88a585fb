import type { FileWithPath } from "@mantine/dropzone";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { Hints } from "@/features/results/hints";
import { type Entry, inspectAgain, inspectAll } from "./inspection";
import { newSources } from "./sources";

/** The files that were chosen, as the server reads them. One change runs at a time: the page waits while `busy`. */
export function useFiles() {
  const [entries, setEntries] = useState<Entry[]>([]);
  const [hidden, setHidden] = useState<string[]>([]);
  const [common, setCommon] = useState<Hints>({});
  const [share, setShare] = useState<number | null>(null);

  async function working(work: () => Promise<void>) {
    setShare(0);
    await work().finally(() => setShare(null));
  }

  const add = useMutation({
    mutationFn: (files: FileWithPath[]) =>
      working(async () => {
        const chosen = newSources(
          files,
          entries.map((entry) => entry.from),
        );
        setHidden((old) => [...new Set([...old, ...chosen.hidden])]);
        for await (const part of inspectAll(chosen.sources, common, (done) => setShare(done / chosen.sources.length))) {
          setEntries((old) => [...old, ...part]);
        }
      }),
  });

  return {
    entries,
    hidden,
    common,
    share,
    busy: share !== null,
    add,
    hintAll: (hints: Hints) =>
      working(async () => {
        setEntries(await inspectAgain(entries, hints, setShare));
        setCommon(hints);
      }),
    hintOne: (entry: Entry, hints: Hints) =>
      working(async () => {
        const again = await inspectAgain([{ ...entry, hints }], common, setShare);
        setEntries((old) => old.flatMap((one) => (one === entry ? again : one)));
      }),
    remove: (entry: Entry) => setEntries((old) => old.filter((one) => one !== entry)),
    clear() {
      setEntries([]);
      setHidden([]);
      setCommon({});
      add.reset();
    },
  };
}

export type Files = ReturnType<typeof useFiles>;
