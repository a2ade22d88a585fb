import { unwrap } from "./client";

interface Page<T> {
  items: T[];
  next_cursor: string | null;
}

/** Every item of a short list, such as the hosts. */
export async function allPages<T>(
  get: (init: { params: { query: { cursor?: string; limit: number } } }) => Parameters<typeof unwrap<Page<T>>>[0],
): Promise<T[]> {
  const items: T[] = [];
  let cursor: string | undefined;
  do {
    const page = await unwrap(get({ params: { query: { cursor, limit: 500 } } }));
    items.push(...page.items);
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
  return items;
}
