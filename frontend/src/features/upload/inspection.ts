import { ApiError } from "@/api/client";
import type { Schemas } from "@/api/types";
import type { Hints } from "@/features/results/hints";
import { inParts } from "./parts";
import { inspectFiles, type Source } from "./send";

/** A file as it would be stored, with the source that holds it and the hints that are its own. */
export type Entry = Schemas["Inspected"] & { from: Source; hints: Hints };

export const fileKey = (file: { name: string; sha256: string | null }) => `${file.sha256} ${file.name}`;

const NOTHING_READ = {
  sha256: null,
  redacted: false,
  format: null,
  warnings: [],
  measured_at: null,
  trial_count: 0,
  migration_count: 0,
  trials: [],
  devices: [],
  label_values: [],
};

/** A refusal of the user or of the hints, which no smaller part would escape. */
const concernsAll = (error: ApiError) => [401, 403].includes(error.status) || Object.keys(error.fields).length > 0;

/** A part that is refused is halved until the file at fault stands alone. */
async function inspectPart(sources: Source[], hints: Hints, onSent?: (share: number) => void): Promise<Entry[]> {
  const [first, second] = sources;
  if (!first) return [];
  try {
    const found = await inspectFiles(sources, hints, onSent);
    const byPath = new Map(sources.map((source) => [source.path, source]));
    // The server respells odd names. Such a file can be told from the others only when it is sent alone.
    if (!second || found.every((one) => byPath.has(one.source))) {
      return found.map((one) => ({ ...one, from: byPath.get(one.source) ?? first, hints: {} }));
    }
  } catch (error) {
    if (!(error instanceof ApiError) || concernsAll(error)) throw error;
    if (!second) {
      const facts = { name: first.path, source: first.path, size_bytes: first.content.size };
      return [{ ...NOTHING_READ, ...facts, error: error.message, from: first, hints: {} }];
    }
  }
  const half = Math.ceil(sources.length / 2);
  return [...(await inspectPart(sources.slice(0, half), hints)), ...(await inspectPart(sources.slice(half), hints))];
}

/** Yields each part's entries as they come. `onProgress` is told how many sources are done. */
export async function* inspectAll(sources: Source[], hints: Hints, onProgress: (done: number) => void) {
  let done = 0;
  for (const { items } of inParts(sources, (source) => [source])) {
    // Sending is the first half of the work, and parsing the second.
    yield await inspectPart(items, hints, (share) => onProgress(done + (share * items.length) / 2));
    onProgress((done += items.length));
  }
}

/** The entries as their hints now read them, in the same order. All are read, or an error is thrown. */
export async function inspectAgain(entries: Entry[], common: Hints, onProgress: (share: number) => void) {
  const hintsOf = (entry: Entry) => JSON.stringify({ ...common, ...entry.hints });
  const taken = entries.filter((entry) => entry.sha256);
  const found = new Map<string, Entry>();
  const sets = [...new Set(taken.map(hintsOf))];
  for (const [place, hints] of sets.entries()) {
    const sources = [...new Set(taken.filter((entry) => hintsOf(entry) === hints).map((entry) => entry.from))];
    const report = (done: number) => onProgress((place + done / sources.length) / sets.length);
    for await (const part of inspectAll(sources, JSON.parse(hints), report)) {
      for (const entry of part) found.set(hints + fileKey(entry), entry);
    }
  }
  return entries.map((entry) => {
    const again = entry.sha256 ? found.get(hintsOf(entry) + fileKey(entry)) : entry;
    if (again) return { ...again, hints: entry.hints };
    const cause = found.get(hintsOf(entry) + fileKey({ name: entry.from.path, sha256: null }))?.error;
    throw new Error(`${entry.name} could not be read again. ${cause ?? "It may have changed since it was chosen."}`);
  });
}
