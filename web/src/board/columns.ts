import type { Note } from "@notewire/client";
import { findField, showValue, typedValue } from "../notes/fields";

/** What a board shows of a note. */
export type Card = Pick<Note, "id" | "path" | "title" | "fields">;

/** The cards whose field has one value. The label "" is for those without one. */
export interface Column {
  label: string;
  value: unknown;
  cards: Card[];
}

// Work flows from left to right, which the alphabet would not give.
const stages = [
  /^$/,
  /^(idea|inbox|backlog)$/,
  /^(to.?do|open|new|planned|draft)$/,
  /^(doing|in.progress|active|started)$/,
  /^(blocked|waiting|(in.)?review)$/,
];
const lastStage = /^(done|closed|completed?|published|shipped|cancell?ed|archived)$/;

function stageOf(label: string): number {
  const name = label.toLowerCase();
  const stage = stages.findIndex((pattern) => pattern.test(name));
  return stage >= 0 ? stage : stages.length + Number(lastStage.test(name));
}

/** Sorts cards into columns. Those in `named` come first, in that order; they and those in `kept` stay when empty. */
export function columnsOf(cards: Card[], field: string, named: string[], kept: string[]): Column[] {
  const columns = new Map<string, Column>();
  for (const label of [...named, ...kept]) columns.set(label, { label, value: typedValue(label), cards: [] });
  for (const card of cards) {
    const value = findField(card.fields, field)?.[1];
    const label = showValue(value);
    const held = columns.get(label)?.cards ?? [];
    held.push(card);
    columns.set(label, { label, value, cards: held });
  }
  const place = (label: string) =>
    label === "" ? -1 : named.includes(label) ? named.indexOf(label) : named.length + stageOf(label);
  return [...columns.values()].sort(
    (a, b) => place(a.label) - place(b.label) || a.label.localeCompare(b.label, undefined, { numeric: true }),
  );
}
