/** Query strings as the API writes them: plain text, with a name repeated for each item of a list. */

export type RawSearch = Record<string, unknown>;

export function parseSearch(text: string): RawSearch {
  const params = new URLSearchParams(text);
  return Object.fromEntries(
    [...params.keys()].map((key) => [key, params.getAll(key).length > 1 ? params.getAll(key) : params.get(key)]),
  );
}

export function stringifySearch(search: RawSearch): string {
  const pairs = Object.entries(search).flatMap(([key, value]) =>
    [value].flat().flatMap((item) => (item === undefined || item === null || item === "" ? [] : [[key, String(item)]])),
  );
  const text = new URLSearchParams(pairs).toString().replaceAll("%3D", "=").replaceAll("%2F", "/");
  return text && `?${text}`;
}

export type Search<One extends string, Many extends string = never> = Partial<
  Record<One, string> & Record<Many, string[]>
>;

/** A route's `validateSearch`, from the names that take one value and those that take several. */
export function searchOf<One extends string, Many extends string = never>(one: One[], many: Many[] = []) {
  return (raw: RawSearch) => {
    const values = (key: string) => [raw[key] ?? []].flat().map(String).filter(Boolean);
    return Object.fromEntries([
      ...one.map((key) => [key, values(key)[0]]),
      ...many.map((key) => [key, values(key).length ? [...new Set(values(key))] : undefined]),
    ]) as Search<One, Many>;
  };
}

/** Where to go after signing in. Only a page of this site is accepted. */
export function localPath(wanted: string | undefined): string {
  return wanted && /^\/(?![/\\])\S*$/.test(wanted) && !wanted.startsWith("/sign-in") ? wanted : "/";
}
