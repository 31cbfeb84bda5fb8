import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { markdownKeymap, markdownLanguage } from "@codemirror/lang-markdown";
import { yamlFrontmatter } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import { Decoration, EditorView, highlightSpecialChars, keymap, placeholder, ViewPlugin } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { useEffect, useEffectEvent, useRef } from "react";
import { nonce } from "../nonce";
import { directionOf } from "../notes/direction";
import { lineEndOf } from "./text";

const highlighting = HighlightStyle.define([
  { tag: [tags.heading, tags.strong], fontWeight: "700" },
  { tag: tags.emphasis, fontStyle: "italic" },
  { tag: tags.strikethrough, textDecoration: "line-through" },
  { tag: [tags.link, tags.url, tags.propertyName], color: "var(--accent)" },
  { tag: [tags.processingInstruction, tags.meta, tags.quote, tags.comment], color: "var(--muted)" },
]);

const rightToLeft = Decoration.line({ attributes: { dir: "rtl" } });

function rightToLeftLines({ state, viewport }: EditorView) {
  const marks = [];
  for (let at = viewport.from; at <= viewport.to;) {
    const line = state.doc.lineAt(at);
    if (directionOf(line.text) === "rtl") marks.push(rightToLeft.range(line.from));
    at = line.to + 1;
  }
  return Decoration.set(marks);
}

const lineDirections = ViewPlugin.define(
  (view) => ({
    marks: rightToLeftLines(view),
    update() {
      this.marks = rightToLeftLines(view);
    },
  }),
  { decorations: (plugin) => plugin.marks },
);

const extensions = [
  history(),
  keymap.of([...markdownKeymap, ...defaultKeymap, ...historyKeymap]),
  yamlFrontmatter({ content: markdownLanguage }),
  syntaxHighlighting(highlighting),
  highlightSpecialChars(),
  placeholder("Write in markdown. Link to a note with [[its name]]."),
  lineDirections,
  EditorView.perLineTextDirection.of(true),
  EditorView.lineWrapping,
  EditorView.cspNonce.of(nonce),
  EditorView.contentAttributes.of({ "aria-label": "Note text", spellcheck: "true", tabindex: "0" }),
];

/** A markdown editor that gives back the line ends that it was given. */
export default function CodeMirror({
  text,
  onChange,
  autoFocus,
}: {
  text: string;
  onChange: (text: string) => void;
  autoFocus?: boolean;
}) {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const shown = useRef<string>(null);
  const changed = useEffectEvent(onChange);

  useEffect(() => {
    const editor = new EditorView({ parent: parent.current ?? undefined, extensions });
    view.current = editor;
    shown.current = null;
    return () => editor.destroy();
  }, []);

  useEffect(() => {
    const editor = view.current;
    if (!editor || text === shown.current) return;
    const first = shown.current === null;
    shown.current = text;
    const lineEnd = lineEndOf(text);
    const listener = EditorView.updateListener.of(({ docChanged, state }) => {
      if (!docChanged) return;
      shown.current = state.doc.sliceString(0, state.doc.length, lineEnd);
      changed(shown.current);
    });
    // Where line ends are mixed, each CR stays in the text as a character.
    const mixed = lineEnd ? [] : EditorState.lineSeparator.of("\n");
    const caret = editor.state.selection.main.head;
    editor.setState(EditorState.create({ doc: text, extensions: [extensions, listener, mixed] }));
    editor.dispatch({ selection: { anchor: Math.min(caret, editor.state.doc.length) } });
    if (first && autoFocus) editor.focus();
  }, [text, autoFocus]);

  return <div className="editor" ref={parent} />;
}
