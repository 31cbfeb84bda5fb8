import { once } from "node:events";
import { createServer, request, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";
import type { Hub } from "./hub";

/** Serves on loopback until the test ends, and returns the origin. */
export async function serve(listener: RequestListener): Promise<string> {
  const server = createServer(listener).listen(0, "127.0.0.1");
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  await once(server, "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** An HTTP/1.1 reverse proxy. It answers 502 while the hub is away or `down` is set, and may hold each body until its end. */
export async function proxy(hub: Hub, { buffering = false } = {}) {
  const state = { url: "", down: false, badGateways: 0, openStreams: 0, streamed: "", unbuffered: false };
  state.url = await serve((incoming, outgoing) => {
    const fail = () => {
      if (outgoing.headersSent) return void outgoing.destroy();
      state.badGateways++;
      outgoing.writeHead(502, { "Content-Type": "text/html" }).end("<h1>Bad Gateway</h1>");
    };
    if (state.down) {
      fail();
      return;
    }
    const { method, headers, url = "" } = incoming;
    const upstream = request(hub.url + url, { method, headers, agent: false }, (answer) => {
      answer.on("error", fail);
      if (answer.headers["content-type"]?.startsWith("text/event-stream")) {
        state.openStreams++;
        state.unbuffered = answer.headers["x-accel-buffering"] === "no";
        answer
          .on("data", (chunk: Buffer) => (state.streamed += chunk.toString()))
          .on("close", () => state.openStreams--);
      }
      outgoing.writeHead(answer.statusCode ?? 502, answer.headers);
      if (!buffering) return void answer.pipe(outgoing);
      const chunks: Buffer[] = [];
      answer.on("data", (chunk: Buffer) => chunks.push(chunk)).on("end", () => outgoing.end(Buffer.concat(chunks)));
    });
    upstream.on("error", fail);
    outgoing.on("close", () => upstream.destroy());
    incoming.pipe(upstream);
  });
  return state;
}
