// Connects as the environment says: SDK is 1 or 2, and the hub is at MCP_URL with
// TOKEN, or behind the command in this script's arguments.
export async function connect() {
  const { SDK, MCP_URL, TOKEN } = process.env;
  const { Client, StreamableHTTPClientTransport, StdioClientTransport } =
    SDK === "1"
      ? {
          ...(await import("@modelcontextprotocol/sdk/client/index.js")),
          ...(await import("@modelcontextprotocol/sdk/client/streamableHttp.js")),
          ...(await import("@modelcontextprotocol/sdk/client/stdio.js")),
        }
      : { ...(await import("@modelcontextprotocol/client")), ...(await import("@modelcontextprotocol/client/stdio")) };
  const options = SDK === "1" ? {} : { versionNegotiation: { mode: { pin: "2026-07-28" } } };
  const client = new Client({ name: "test", version: "1" }, options);
  const [command, ...args] = process.argv.slice(2);
  await client.connect(
    MCP_URL
      ? new StreamableHTTPClientTransport(new URL(MCP_URL), { requestInit: { headers: { Authorization: `Bearer ${TOKEN}` } } })
      : new StdioClientTransport({ command, args, env: process.env }),
  );
  // From here on, the SDK holds each result to its tool's output schema.
  await client.listTools();
  return client;
}
