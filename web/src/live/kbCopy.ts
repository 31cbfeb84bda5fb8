import { type Change, Copy } from "@notewire/client";
import { hub } from "../hub";

const copies = new Map<string, Promise<Copy>>();

async function catchUp(copy: Copy, kb: string): Promise<Copy> {
  for (;;) {
    const page = await hub.changesSince({ kb, from: "BEGINNING", cursor: copy.cursor });
    copy.apply(page);
    if (!page.hasMore) return copy;
  }
}

/** The last change of every note in a kb. A peer offers no listing, so the app keeps a copy of its paths. */
export async function kbNotes(kb: string): Promise<Change[]> {
  // Calls take turns, since a copy needs one unbroken chain of cursors.
  const before = copies.get(kb)?.catch(() => new Copy()) ?? Promise.resolve(new Copy());
  const copy = before.then((held) => catchUp(held, kb));
  copies.set(kb, copy);
  return [...(await copy).notes.values()];
}
