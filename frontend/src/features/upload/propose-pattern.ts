import { PLATFORMS, STORAGE_KINDS } from "@/lib/labels";

const oneOf = (words: string[]) => new RegExp(`^(${words.join("|")})$`, "i");
const LOOKS = Object.entries({
  platform: oneOf(PLATFORMS),
  storage: oneOf([...STORAGE_KINDS, "ssd", "disk", "vpmem", "vpmem-?disk", "vpmem-aware"]),
  date: /^(19|20)\d\d([-_.]?)(0\d|1[0-2])\2[0-3]\d$/,
});

/** A pattern for the folder levels, counted from the file, where most names look like a platform, storage or date. */
export function proposePattern(paths: string[]): string | null {
  const folders = paths.map((path) => path.split("/").slice(0, -1).reverse());
  const depth = folders.reduce((most, names) => Math.max(most, names.length), 0);
  const levels: string[] = [];
  for (let level = 0; level < depth; level++) {
    const fits = (look: RegExp) => folders.filter((names) => look.test(names[level] ?? "")).length > paths.length / 2;
    const [name] = LOOKS.find(([name, look]) => !levels.includes(`{${name}}`) && fits(look)) ?? [];
    levels.unshift(name ? `{${name}}` : "*");
  }
  const first = levels.findIndex((level) => level !== "*");
  return first < 0 ? null : [...levels.slice(first), "*"].join("/");
}
