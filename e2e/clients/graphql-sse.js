// Follows a hub with the reference client, and prints each page.
import { setTimeout } from "node:timers/promises";
import { createClient } from "graphql-sse";

const client = createClient({
  url: process.argv[2],
  headers: { Authorization: `Bearer ${process.env.TOKEN}` },
  retryAttempts: Infinity,
  retry: () => setTimeout(100),
});

// The client sends no Last-Event-ID, but encodes these again each time it connects.
const variables = { cursor: null };
const query = `subscription ($cursor: String) {
  noteChanges(cursor: $cursor) { nextCursor changes { event path } }
}`;

for await (const { data } of client.iterate({ query, variables })) {
  variables.cursor = data.noteChanges.nextCursor;
  console.log(JSON.stringify(data.noteChanges));
}
