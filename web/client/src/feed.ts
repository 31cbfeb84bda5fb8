import { type Connection, NotReadyError } from "./connection.js";
import { HubError } from "./error.js";
import { type FollowOptions, Retry } from "./retry.js";
import type { ChangePage, Note, NoteFilter } from "./schema.js";

/** What to read from the feed. */
export interface PageOptions<Field extends keyof Note = never> {
  /** The `nextCursor` of the last page that was handled. */
  cursor?: string;
  /** `NOW`, the default, wants events. `BEGINNING` keeps a copy, and starts with a snapshot. */
  from?: "NOW" | "BEGINNING";
  filter?: NoteFilter;
  /** A remote knowledge base to read, and not this hub. */
  kb?: string;
  /** The fields that each change's `note` should have. */
  fields?: readonly Field[];
  signal?: AbortSignal;
}

/** What to follow, and how. */
export type FeedOptions<Field extends keyof Note = never> = PageOptions<Field> & FollowOptions;

/** The selection that gives a `Change`. */
export const changeFields = "event path previousPath versionId hash at actor";

// Short enough for the idle time-outs of common proxies.
const pollSeconds = 25;
const pollLimitMs = (pollSeconds + 35) * 1000;
const mostResetsInARow = 3;

function operation(kind: "query" | "subscription", options: PageOptions<keyof Note>, waitSeconds = 0) {
  const { cursor, from = "NOW", filter, kb, fields = [] } = options;
  const note = fields.length ? `note { ${fields.join(" ")} }` : "";
  const field = kind === "query" ? `changesSince(waitSeconds: ${waitSeconds}, limit: 1000,` : "noteChanges(";
  const query = `${kind} Feed($cursor: String, $from: Start!, $filter: NoteFilter, $kb: String) {
    page: ${field} cursor: $cursor, from: $from, filter: $filter, kb: $kb) {
      changes { ${changeFields} ${note} } nextCursor hasMore reset
    }
  }`;
  return [query, { cursor, from, filter, kb }] as const;
}

/** Reads one page. */
export async function readPage<Field extends keyof Note>(
  connection: Connection,
  options: PageOptions<Field>,
  waitSeconds = 0,
): Promise<ChangePage<Field>> {
  const limit = AbortSignal.timeout(pollLimitMs);
  const signal = options.signal ? AbortSignal.any([options.signal, limit]) : limit;
  const { page } = await connection.request<{ page: ChangePage<Field> }>(
    ...operation("query", options, waitSeconds),
    signal,
  );
  return page;
}

/** Yields pages from a stream or, if its first event is swallowed, from long-polls. */
async function* connect<Field extends keyof Note>(connection: Connection, options: PageOptions<Field>) {
  if (options.cursor === undefined) {
    // With a cursor in hand, nothing is missed while a swallowed first event is waited for.
    const page = await readPage(connection, options);
    yield { page };
    options = { ...options, cursor: page.nextCursor };
  }
  try {
    const events = connection.stream<{ page: ChangePage<Field> }>(
      ...operation("subscription", options),
      options.signal,
    );
    for await (const { page } of events) yield { page, status: "live" as const };
    throw new HubError("NETWORK", "the hub ended the stream");
  } catch (error) {
    if (!(error instanceof NotReadyError)) throw error;
  }
  let page = await readPage(connection, options);
  for (;;) {
    yield { page, status: "polling" as const };
    page = await readPage(connection, { ...options, cursor: page.nextCursor }, page.hasMore ? 0 : pollSeconds);
  }
}

/** Yields every page once and in order, across any number of connections. */
export async function* follow<Field extends keyof Note>(
  connection: Connection,
  options: FeedOptions<Field>,
): AsyncGenerator<ChangePage<Field>> {
  const retry = new Retry(options);
  let { cursor } = options;
  let resets = 0;
  while (!retry.stopped) {
    try {
      for await (const { page, status } of connect(connection, { ...options, cursor })) {
        resets = page.reset ? resets + 1 : 0;
        const looping = resets > mostResetsInARow;
        if (status && !looping) retry.succeeded(status);
        cursor = page.nextCursor;
        yield page;
        if (looping)
          throw new HubError(
            "UNAVAILABLE",
            "the hub resets the feed again and again; check for a cache in front of it",
          );
      }
    } catch (error) {
      await retry.failed(error);
    }
  }
}
