// Makes the tool call on each line of its input, and prints the result.
import { createInterface } from "node:readline";
import { connect } from "./connect.js";

const client = await connect();
for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(await client.callTool(JSON.parse(line))));
}
await client.close();
