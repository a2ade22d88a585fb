import { act, renderHook } from "@testing-library/react";
import { expect, test } from "vitest";
import { readDefinition } from "@/features/commands/definition";
import { bindingsFor, unbound } from "./bindings";
import { useDraft } from "./use-draft";

const slot = (name: string, optional = false) => ({ name, kind: "target", description: "", optional });

test("a slot is filled in unasked only where there is no choice, and bindings of removed slots are not sent", () => {
  const slots = [slot("db"), slot("client", true)];
  expect(bindingsFor(slots, { gone: "a", "gone.nvme": "b", "db.nvme": "ssd" }, ["local"])).toEqual({
    db: "local",
    "db.nvme": "ssd",
  });
  expect(unbound(slots, bindingsFor(slots, {}, ["local", "other"]))).toEqual(["db"]);
});

test("a draft outlives its page and a save that it overtook, and knows when others saved first", () => {
  const open = (saved: string) => renderHook((text) => useDraft("test", text), { initialProps: saved });
  const first = open("a");
  act(() => first.result.current.edit("abc"));
  first.unmount();

  const { result, rerender } = open("theirs");
  expect(result.current).toMatchObject({ text: "abc", overtaken: true });
  rerender("ab");
  act(() => result.current.settle("ab"));
  expect(result.current).toMatchObject({ text: "abc", edited: true, overtaken: false });
  rerender("abc");
  act(() => result.current.settle("abc"));
  rerender("later");
  expect(result.current).toMatchObject({ text: "later", edited: false });
  expect(open("later").result.current.text).toBe("later");
});

test("the refusal of a command's field stands on its line, or on the nearest one", () => {
  const { locate } = readDefinition("title: x\nrun:\n  argv:\n    - sh\n    - 3\n");
  const found = locate({ name: "taken", "definition.run.argv.1": "no", "definition.run.deadline": "missing" });
  expect(found.map(({ line, path }) => [line, path])).toEqual([
    [5, "run.argv.1"],
    [3, "run.deadline"],
  ]);
});
