/** A markdown note, as it is now. */
export interface Note {
  id: string;
  path: string;
  title: string;
  content: string;
  hash: string;
  versionId: string;
  updatedAt: string;
  actor: string | null;
  type: string | null;
  subgraphs: string[];
  fields: Record<string, unknown>;
  warnings: string[];
  html: string;
}

/** Selects notes. A note must pass every part that is given. */
export interface NoteFilter {
  includePatterns?: string[];
  excludePatterns?: string[];
  types?: string[];
  topics?: string[];
}

/** What happened to a note, as this reader sees it. */
export type ChangeEvent = "CREATE" | "UPDATE" | "MOVE" | "REMOVE";

/** One change. A `REMOVE` has only its event and path. `note` holds the fields that were asked for. */
export interface Change<Field extends keyof Note = never> {
  event: ChangeEvent;
  path: string;
  previousPath: string | null;
  versionId: string | null;
  hash: string | null;
  at: string | null;
  actor: string | null;
  note?: Pick<Note, Field> | null;
}

/** One page of the feed. */
export interface ChangePage<Field extends keyof Note = never> {
  changes: Change<Field>[];
  nextCursor: string;
  hasMore: boolean;
  /** What the reader holds may be wrong. */
  reset: boolean;
}

/** One edit. `expectedHash` makes it conditional; "" means that the note must not exist. */
export type NoteEdit =
  | { upsert: { path: string; content: string; expectedHash?: string } }
  | { patch: { path: string; find: string; replace: string; expectedHash?: string } }
  | { append: { path: string; text: string } }
  | { setFields: { path: string; set?: Record<string, unknown>; unset?: string[]; expectedHash?: string } }
  | { move: { path: string; to: string; expectedHash?: string } }
  | { hide: { path: string; expectedHash?: string } };

/** What a write did. */
export interface UpdateResult {
  cursor: string;
  changes: Change[];
}

/** The variables of a GraphQL operation. */
export type Variables = Record<string, unknown>;
