import { applyPatch, diffWordsWithSpace, structuredPatch } from "diff";

// Comparing two long, unrelated texts could freeze the tab.
const timeout = 1000;

/** The passages in which two texts differ, or undefined if finding them takes too long. */
export const hunksBetween = (before: string, after: string) =>
  structuredPatch("", "", before, after, "", "", { context: 3, timeout })?.hunks;

/** A line of a hunk, in parts. */
export interface MarkedLine {
  sign: string;
  parts: { text: string; changed: boolean }[];
}

/** Marks the words that differ where one line replaces one other. In prose, a line is a whole paragraph. */
export function markWords(hunk: string[]): MarkedLine[] {
  const lines = hunk.filter((line) => !line.startsWith("\\"));
  const signs = lines.map((line) => line.charAt(0)).join("");
  const marked = lines.map((line) => ({ sign: line.charAt(0), parts: [{ text: line.slice(1), changed: false }] }));
  for (const { index } of signs.matchAll(/(?<!-)-\+(?!\+)/g)) {
    const [before = "", after = ""] = lines.slice(index, index + 2).map((line) => line.slice(1));
    const words = diffWordsWithSpace(before, after, { maxEditLength: 40 });
    if (!words) continue;
    const side = (sign: string, other: "added" | "removed") => ({
      sign,
      parts: words
        .filter((word) => !word[other])
        .map((word) => ({ text: word.value, changed: word.added || word.removed })),
    });
    marked.splice(index, 2, side("-", "added"), side("+", "removed"));
  }
  return marked;
}

/** Both sets of changes to `base` in one text, or undefined if they touch the same place. */
export function combine(base: string, mine: string, theirs: string): string | undefined {
  const apply = (change: string, onto: string) => {
    const patch = structuredPatch("", "", base, change, "", "", { context: 1, timeout });
    return patch && applyPatch(onto, patch, { autoConvertLineEndings: false });
  };
  // A patch can land on a look-alike passage. If both orders agree, neither did.
  const combined = apply(mine, theirs);
  return typeof combined === "string" && combined === apply(theirs, mine) ? combined : undefined;
}

/** The line end that a text uses throughout, or undefined if it mixes them. */
export function lineEndOf(text: string): "\n" | "\r\n" | undefined {
  if (!text.includes("\r")) return "\n";
  return /\r(?!\n)|(?<!\r)\n/.test(text) ? undefined : "\r\n";
}
