import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import type { Text } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { type Ref, useEffect, useEffectEvent, useImperativeHandle, useRef } from "react";
import type { Schemas } from "@/api/types";

export type Problem = Schemas["ProblemInPlan"];

const LOOK = EditorView.theme({
  "&": { border: "1px solid var(--line)", borderRadius: "8px", overflow: "hidden", maxHeight: "60vh" },
  "&.cm-focused": { outline: "2px solid var(--mantine-primary-color-filled)" },
  ".cm-scroller": { font: "0.8125rem / 1.6 var(--mantine-font-family-monospace)" },
  ".cm-content": { caretColor: "var(--mantine-color-text)" },
  ".cm-gutters": { background: "var(--page)", color: "var(--mantine-color-dimmed)", border: "none" },
  ".cm-activeLineGutter": { background: "var(--line)", color: "var(--mantine-color-text)" },
  ".cm-tooltip, .cm-panels": { background: "var(--wash)", color: "var(--mantine-color-text)" },
  ".cm-button, .cm-textfield": { background: "var(--mantine-color-body)" },
});

const COLOURS = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--mantine-color-anchor)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: tags.comment, color: "var(--mantine-color-dimmed)", fontStyle: "italic" },
]);

function spanOf(text: Text, { line, column }: Problem) {
  const { from, to } = text.line(Math.min(line ?? 1, text.lines));
  return { from: Math.min(from + (column ?? 1) - 1, to), to };
}

export interface EditorHandle {
  goTo: (problem: Problem) => void;
}

interface Props {
  name: string;
  value: string;
  /** Undefined while they are being worked out: the old marks then move with the text. */
  problems?: Problem[];
  onChange: (text: string) => void;
  ref: Ref<EditorHandle>;
}

/** Tab is left to the browser, so that the keyboard can leave the editor. */
export default function YamlEditor({ name, value, problems, onChange, ref }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const changed = useEffectEvent((text: string) => text === value || onChange(text));
  const firstText = useEffectEvent(() => value);

  useEffect(() => {
    const view = new EditorView({
      parent: parent.current ?? undefined,
      doc: firstText(),
      extensions: [
        [lineNumbers(), highlightActiveLineGutter(), lintGutter(), history(), EditorView.lineWrapping],
        [yaml(), syntaxHighlighting(COLOURS), LOOK],
        keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
        EditorView.contentAttributes.of({ "aria-label": name, tabindex: "0" }),
        EditorView.updateListener.of((update) => update.docChanged && changed(update.state.doc.toString())),
      ],
    });
    editor.current = view;
    return () => view.destroy();
  }, [name]);

  useEffect(() => {
    const view = editor.current;
    // While it has the focus, the editor is ahead of `value`.
    if (view && !view.hasFocus && !view.state.doc.eq(view.state.toText(value)))
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: value } });
  }, [value]);

  useEffect(() => {
    const view = editor.current;
    if (!view || !problems) return;
    const marks = problems.map((problem): Diagnostic => ({
      ...spanOf(view.state.doc, problem),
      severity: "error",
      message: problem.message,
    }));
    view.dispatch(setDiagnostics(view.state, marks));
  }, [problems]);

  useImperativeHandle(ref, () => ({
    goTo(problem) {
      const view = editor.current;
      view?.dispatch({ selection: { anchor: spanOf(view.state.doc, problem).from }, scrollIntoView: true });
      view?.focus();
    },
  }));

  return <div ref={parent} />;
}
