import type { Source } from "./send";

const PART_BYTES = 32 * 2 ** 20;
const PART_FILES = 100;

export interface Part<Item> {
  items: Item[];
  sources: Source[];
}

/** Items that share a source, however indirectly, are kept together, so that no archive is sent twice. */
function bundles<Item>(items: Item[], sourcesOf: (item: Item) => Source[]): Part<Item>[] {
  const users = new Map<Source, Item[]>();
  for (const item of items) {
    for (const source of sourcesOf(item)) {
      if (!users.has(source)) users.set(source, []);
      users.get(source)?.push(item);
    }
  }
  const taken = new Set<Item>();
  return items.flatMap((first) => {
    if (taken.has(first)) return [];
    const members = new Set([first]);
    const sources = new Set<Source>();
    for (const member of members) {
      taken.add(member);
      for (const source of sourcesOf(member)) {
        if (!sources.has(source)) users.get(source)?.forEach((user) => members.add(user));
        sources.add(source);
      }
    }
    return [{ items: [...members], sources: [...sources] }];
  });
}

const bytesOf = (sources: Source[]) => sources.reduce((sum, source) => sum + source.content.size, 0);

/** Requests of a modest size. An item is never split, however large it is. */
export function inParts<Item>(items: Item[], sourcesOf: (item: Item) => Source[]): Part<Item>[] {
  const parts: Part<Item>[] = [];
  for (const bundle of bundles(items, sourcesOf)) {
    const last = parts.at(-1);
    const sources = [...(last?.sources ?? []), ...bundle.sources];
    if (last && sources.length <= PART_FILES && bytesOf(sources) <= PART_BYTES) {
      parts[parts.length - 1] = { items: [...last.items, ...bundle.items], sources };
    } else {
      parts.push(bundle);
    }
  }
  return parts;
}
