import { type Change, Copy } from "@notewire/client";
import { hub } from "../hub";

const held = new Map<string, { copy: Copy; turn: Promise<unknown> }>();

async function catchUp(copy: Copy, kb: string): Promise<Change[]> {
  for (;;) {
    const page = await hub.changesSince({ kb, from: "BEGINNING", cursor: copy.cursor });
    copy.apply(page);
    if (!page.hasMore) return [...copy.notes.values()];
  }
}

/**
 * The last change of every note in a kb. A peer offers no listing, so the app keeps a copy of its paths. The copy
 * outlasts a failed call, and the next one goes on from its cursor.
 */
export function kbNotes(kb: string): Promise<Change[]> {
  const { copy, turn } = held.get(kb) ?? { copy: new Copy(), turn: Promise.resolve() };
  // Calls take turns, since a copy needs one unbroken chain of cursors.
  const notes = turn.then(() => catchUp(copy, kb));
  held.set(kb, { copy, turn: Promise.allSettled([notes]) });
  return notes;
}
