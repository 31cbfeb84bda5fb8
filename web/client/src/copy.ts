import type { Change, ChangePage, Note } from "./schema.js";

/** A copy as JSON, to carry on from after a restart. */
export interface SavedCopy<Field extends keyof Note = never> {
  cursor?: string;
  notes: Change<Field>[];
  stale: string[];
}

/**
 * Keeps what a `BEGINNING` reader has been told. After any page without
 * `hasMore`, it holds exactly the notes that the hub lists for that reader.
 */
export class Copy<Field extends keyof Note = never> {
  /** The last change of each note, by path. */
  readonly notes: Map<string, Change<Field>>;
  /** Where the next page starts. */
  cursor?: string;
  private stale: Set<string>;

  constructor(saved: SavedCopy<Field> = { notes: [], stale: [] }) {
    this.notes = new Map(saved.notes.map((change) => [change.path, change]));
    this.cursor = saved.cursor;
    this.stale = new Set(saved.stale);
  }

  apply(page: ChangePage<Field>): void {
    // Notes go only once the new snapshot is whole, so a reset never empties the copy.
    if (page.reset) this.stale = new Set(this.notes.keys());
    for (const change of page.changes) {
      if (change.previousPath !== null) this.notes.delete(change.previousPath);
      if (change.event === "REMOVE") this.notes.delete(change.path);
      else this.notes.set(change.path, change);
      this.stale.delete(change.path);
    }
    if (!page.hasMore) {
      for (const path of this.stale) this.notes.delete(path);
      this.stale.clear();
    }
    this.cursor = page.nextCursor;
  }

  toJSON(): SavedCopy<Field> {
    return { cursor: this.cursor, notes: [...this.notes.values()], stale: [...this.stale] };
  }
}
