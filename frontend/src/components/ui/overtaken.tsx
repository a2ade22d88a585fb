import { Callout } from "./callout";
import { CodeBlock } from "./code-block";

/** Someone else's text, beside a draft that began before it. */
export function Overtaken({ what, theirs }: { what: string; theirs: string }) {
  return (
    <Callout tone="warning" title={`Someone else has changed the ${what} since you began`}>
      {theirs ? "Copy what should stay into your draft. Saving replaces theirs." : "They left it empty."}
      {theirs && <CodeBlock name={`their ${what}`}>{theirs}</CodeBlock>}
    </Callout>
  );
}

export interface Review<Body> {
  body: Body;
  /** Each field that both changed, with the other's text. */
  clashes: [what: string, theirs: string][];
}

/** Sends only what the person changed, each field with the stored text that the page has shown them. */
export function review<Texts extends Record<string, unknown>>(from: Texts, draft: Texts, stored: Texts): Review<Texts> {
  const edited = Object.keys(from).filter((name) => draft[name] !== from[name]);
  const fields = edited.flatMap((name) => [
    [name, draft[name]],
    [`previous_${name}`, stored[name]],
  ]);
  const clashing = edited.filter((name) => stored[name] !== from[name] && stored[name] !== draft[name]);
  return { body: Object.fromEntries(fields), clashes: clashing.map((name) => [name, String(stored[name])]) };
}

export function Clashes({ of }: { of: Review<unknown>["clashes"] }) {
  return of.map(([what, theirs]) => <Overtaken key={what} what={what} theirs={theirs} />);
}
