// Prints the messages of the topic "jobs" until none is left, and dies on the one in DIE_AT.
import { writeSync } from "node:fs";
import { connect } from "./connect.js";

const client = await connect();
const call = async (name, args) => (await client.callTool({ name, arguments: args })).structuredContent;
for (let more = true; more; ) {
  const page = await call("changes_since", { consumer: "worker", filter: { topics: ["jobs"] }, limit: 3, includeContent: true });
  for (const { content } of page.changes) {
    if (content === process.env.DIE_AT) process.kill(process.pid, "SIGKILL");
    writeSync(1, `${content} `);
  }
  await call("acknowledge", { consumer: "worker", cursor: page.nextCursor });
  more = page.hasMore;
}
await client.close();
