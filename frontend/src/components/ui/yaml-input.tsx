import { Anchor, Code } from "@mantine/core";
import { lazy, Suspense, useRef } from "react";
import { chunk } from "@/api/chunks";
import { count } from "@/lib/numbers";
import { Callout, Message } from "./callout";
import { Loading } from "./loaded";
import type { EditorHandle, Problem } from "./yaml-editor";

const YamlEditor = lazy(chunk(() => import("./yaml-editor")));

interface Props {
  name: string;
  text: string;
  /** The problems, with the text that they were found in. */
  checked?: { text: string; problems: Problem[] };
  onChange: (text: string) => void;
}

/** An editor, with its problems marked on their lines and listed under it. */
export function YamlInput({ name, text, checked, onChange }: Props) {
  const editor = useRef<EditorHandle>(null);
  const problems = checked?.problems ?? [];
  return (
    <>
      <Suspense fallback={<Loading />}>
        <YamlEditor
          ref={editor}
          name={name}
          value={text}
          problems={checked?.text === text ? problems : undefined}
          onChange={onChange}
        />
      </Suspense>
      {problems.length > 0 && (
        <Callout tone="error" title={count(problems.length, "problem")}>
          {problems.map((problem, place) => (
            <div key={place}>
              {problem.line && (
                <Anchor
                  component="button"
                  type="button"
                  underline="always"
                  mr={8}
                  onClick={() => editor.current?.goTo(problem)}
                >
                  Line {problem.line}
                </Anchor>
              )}
              <Message>{problem.message}</Message> {problem.path && <Code>{problem.path}</Code>}
            </div>
          ))}
        </Callout>
      )}
    </>
  );
}
