import type { FileWithPath } from "@mantine/dropzone";
import type { Source } from "./send";

/** A file from a folder keeps its place in that folder. */
const pathOf = (file: FileWithPath) => (file.webkitRelativePath || (file.path ?? file.name)).replace(/^\.?\//, "");

const BY_NAME = new Intl.Collator("en", { numeric: true });

const isHidden = (path: string) => path.split("/").some((part) => part.startsWith(".") || part === "__MACOSX");

/** A file whose name is taken gets a folder of its own, since plans tell files apart by name. */
export function newSources(files: FileWithPath[], known: Source[]): { sources: Source[]; hidden: string[] } {
  const taken = new Set(known.map((source) => source.path));
  const sources: Source[] = [];
  const hidden: string[] = [];
  for (const content of files) {
    const given = pathOf(content);
    let path = given;
    for (let copy = 2; taken.has(path); copy++) path = `(${copy})/${given}`;
    if (isHidden(given)) hidden.push(given);
    else {
      taken.add(path);
      sources.push({ path, content });
    }
  }
  sources.sort((one, other) => BY_NAME.compare(one.path, other.path));
  return { sources, hidden };
}
