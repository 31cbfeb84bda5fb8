import { type ClientOptions, Connection } from "./connection.js";
import type { Copy } from "./copy.js";
import { changeFields, type FeedOptions, follow, type PageOptions, readPage } from "./feed.js";
import { type FollowOptions, Retry } from "./retry.js";
import type { ChangePage, Note, NoteEdit, UpdateResult, Variables } from "./schema.js";

export type { ClientOptions };

/** Talks to one hub. Whatever fails throws a `HubError`. */
export class Client {
  private readonly connection: Connection;

  constructor(options: ClientOptions) {
    this.connection = new Connection(options);
  }

  /** Runs a query or a mutation, once. */
  request<Data>(query: string, variables?: Variables, signal?: AbortSignal): Promise<Data> {
    return this.connection.request(query, variables, signal);
  }

  /** Reads some fields of a note. Null if it does not exist or may not be read. */
  async note<Field extends keyof Note>(
    path: string,
    fields: readonly Field[],
    kb?: string,
  ): Promise<Pick<Note, Field> | null> {
    const query = `query Note($path: String!, $kb: String) { note(path: $path, kb: $kb) { ${fields.join(" ")} } }`;
    return (await this.request<{ note: Pick<Note, Field> | null }>(query, { path, kb })).note;
  }

  /** Applies all of the edits, or none. With an `idempotencyKey`, the call is safe to repeat. */
  async updateNotes(edits: NoteEdit[], idempotencyKey?: string): Promise<UpdateResult> {
    const query = `mutation Update($edits: [NoteEdit!]!, $idempotencyKey: String) {
      updateNotes(edits: $edits, idempotencyKey: $idempotencyKey) { cursor changes { ${changeFields} } }
    }`;
    return (await this.request<{ updateNotes: UpdateResult }>(query, { edits, idempotencyKey })).updateNotes;
  }

  /** Reads one page of the feed, without waiting. */
  changesSince<Field extends keyof Note = never>(options: PageOptions<Field> = {}): Promise<ChangePage<Field>> {
    return readPage(this.connection, options);
  }

  /** Follows the feed, and resumes by cursor after any outage. The first page comes at once and may be empty. */
  changes<Field extends keyof Note = never>(options: FeedOptions<Field> = {}): AsyncGenerator<ChangePage<Field>> {
    return follow(this.connection, options);
  }

  /** Keeps `copy` equal to the hub, and yields it each time that it has caught up. */
  async *keep<Field extends keyof Note>(
    copy: Copy<Field>,
    options: Omit<FeedOptions<Field>, "cursor" | "from"> = {},
  ): AsyncGenerator<Copy<Field>> {
    for await (const page of this.changes({ ...options, from: "BEGINNING", cursor: copy.cursor })) {
      copy.apply(page);
      if (!page.hasMore) yield copy;
    }
  }

  /** Runs a subscription whose every event is a whole result, such as `liveNotes`, and opens it again after an outage. */
  async *subscribe<Data>(query: string, variables: Variables = {}, options: FollowOptions = {}): AsyncGenerator<Data> {
    const retry = new Retry(options);
    while (!retry.stopped) {
      try {
        for await (const data of this.connection.stream<Data>(query, variables, options.signal)) {
          retry.succeeded("live");
          yield data;
        }
        return;
      } catch (error) {
        await retry.failed(error);
      }
    }
  }
}
