import { type Change, Copy, type SavedCopy } from "@notewire/client";
import { expect, test } from "vitest";
import { columnsOf } from "../src/board/columns";
import { combine, lineEndOf, markWords } from "../src/edit/text";
import { directionOf } from "../src/notes/direction";
import { decode, globIn, noteHref, typedPath } from "../src/paths";

test("a copy drops stale notes only when the snapshot is whole, even across a restart", () => {
  const created = (path: string): Change => ({
    event: "CREATE",
    path,
    previousPath: null,
    versionId: null,
    hash: null,
    at: null,
    actor: null,
  });
  const before = new Copy();
  before.apply({ changes: ["a", "b", "c"].map(created), nextCursor: "1", hasMore: false, reset: true });
  before.apply({ changes: [created("a")], nextCursor: "2", hasMore: true, reset: true });
  expect([...before.notes.keys()]).toEqual(["a", "b", "c"]);

  const after = new Copy(JSON.parse(JSON.stringify(before)) as SavedCopy);
  expect(after.cursor).toBe("2");
  after.apply({ changes: [created("c")], nextCursor: "3", hasMore: false, reset: false });
  expect([...after.notes.keys()]).toEqual(["a", "c"]);
});

test("two edits combine only where they are apart", () => {
  const base = "a\nb\nc\nd\ne\n";
  expect(combine(base, "A\nb\nc\nd\ne\n", "a\nb\nc\nd\nE\n")).toBe("A\nb\nc\nd\nE\n");
  expect(combine(base, "a\nb\nmine\nd\ne\n", "a\nb\ntheirs\nd\ne\n")).toBeUndefined();
  expect(combine(base, `${base}mine\n`, `${base}theirs\n`)).toBeUndefined();
  // My edit must not land on the second, look-alike passage.
  expect(combine("x\n1\ny\nx\n1\ny\n", "x\nmine\ny\nx\n1\ny\n", "x\ntheirs\ny\nx\n1\ny\n")).toBeUndefined();
});

test("a replaced line has its changed words marked", () => {
  const lines = markWords([" same", "-a red hat", "\\ No newline at end of file", "+a blue hat"]);
  const shown = lines.map(
    ({ sign, parts }) => sign + parts.map(({ text, changed }) => (changed ? `[${text}]` : text)).join(""),
  );
  expect(shown).toEqual([" same", "-a [red] hat", "+a [blue] hat"]);
});

test("line ends are told apart", () => {
  expect(["", "a\nb", "a\r\nb\r\n", "a\r\nb\n", "a\rb"].map(lineEndOf)).toEqual([
    "\n",
    "\n",
    "\r\n",
    undefined,
    undefined,
  ]);
});

test("direction goes by the words, not by the first letter", () => {
  const texts = ["Notewire مركز للملاحظات", "The word שלום means peace", "日本語", "12 + 3"];
  expect(texts.map(directionOf)).toEqual(["rtl", "ltr", "ltr", undefined]);
});

test("paths survive addresses and globs", () => {
  expect(noteHref("a b/100%#?.md", "x&y")).toBe("/n/a%20b/100%25%23%3F.md?kb=x%26y");
  expect(["100%25", "100%", "e%CC%81"].map(decode)).toEqual(["100%", "100%", "é"]);
  expect(globIn("[a]{b}*?", "*")).toBe("\\[a\\]\\{b\\}\\*\\?/*");
  expect([" /a/b ", "A.MD"].map(typedPath)).toEqual(["a/b.md", "A.MD"]);
});

test("columns follow the flow of work, and keep their values' types", () => {
  const cards = ["done", 10, "todo", null, 2, "In progress"].map((Status, id) => ({
    id: String(id),
    path: "",
    title: "",
    fields: { Status },
  }));
  expect(columnsOf(cards, "status", [], []).map(({ value }) => value)).toEqual([
    null,
    "todo",
    "In progress",
    2,
    10,
    "done",
  ]);
  expect(columnsOf(cards, "status", ["done", "3"], []).slice(1, 3)).toMatchObject([
    { value: "done" },
    { value: 3, cards: [] },
  ]);
});
