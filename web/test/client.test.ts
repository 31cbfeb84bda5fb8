import { type ChangePage, Client, Copy, type SavedCopy, type Status } from "@notewire/client";
import { expect, test } from "vitest";
import { Hub } from "./rig/hub";
import { proxy, serve } from "./rig/servers";

/** Reads pages until they have named `count` changes, and returns their paths. */
async function take(pages: AsyncGenerator<ChangePage>, count: number): Promise<string[]> {
  const paths: string[] = [];
  while (paths.length < count) {
    const next = await pages.next();
    if (next.done) throw new Error("the feed ended");
    paths.push(...next.value.changes.map(({ path }) => path));
  }
  return paths;
}

const tokenOf = (hub: Hub, user: string) =>
  hub.mutate<{ id: string; secret: string }>(`createPersonalToken(user: "${user}") { id secret }`);

test.for([
  { buffering: false, status: "live" },
  { buffering: true, status: "polling" },
])("the feed resumes after a shutdown and 502s, while $status", async ({ buffering, status }) => {
  const hub = await Hub.start();
  const front = await proxy(hub, { buffering });
  const statuses: Status[] = [];
  const client = new Client({ url: front.url, token: hub.key, readyTimeoutMs: buffering ? 100 : 30_000 });
  const pages = client.changes({ onStatus: (next) => statuses.push(next) });
  await pages.next();
  const taken = take(pages, 3);
  await hub.write({ "1.md": "" });
  await expect.poll(() => statuses).toEqual([status]);

  front.down = true;
  await hub.stop("SIGTERM");
  await expect.poll(() => front.badGateways).toBeGreaterThan(0);
  await hub.serve("127.0.0.1:0");
  await hub.write({ "2.md": "", "3.md": "" });
  front.down = false;

  expect(await taken).toEqual(["1.md", "2.md", "3.md"]);
  expect(statuses).toContain("retrying");
  expect(statuses.at(-1)).toBe(status);
  await pages.return(undefined);
  await expect.poll(() => front.openStreams).toBe(0);
});

test("a token that ends mid-stream is refreshed, and a fixed one is an error", async () => {
  const hub = await Hub.start();
  const [first, second] = [await tokenOf(hub, "admin"), await tokenOf(hub, "admin")];
  const supply = [first.secret, second.secret];
  let live = 0;
  const onStatus = (status: Status) => (live += Number(status === "live"));
  const refreshing = new Client({ url: hub.url, token: () => supply.shift() ?? "" }).changes({ onStatus });
  const fixed = new Client({ url: hub.url, token: first.secret }).changes({ onStatus });
  const taken = take(refreshing, 1);
  const refused = expect(take(fixed, 1)).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
  await expect.poll(() => live).toBe(2);

  await hub.mutate(`revokeCredential(id: "${first.id}")`);
  await hub.write({ "After.md": "" });
  expect(await taken).toEqual(["After.md"]);
  await refused;
  await refreshing.return(undefined);
});

test("a copy equals the hub through moves, a restart of its own and a change of access", async () => {
  const hub = await Hub.start({ "a/1.md": "One", "a/2.md": "Two", "b/3.md": "Three" });
  await hub.mutate(`createUser(name: "ada", access: {read: ["a/**"]}) { name }`);
  const client = new Client({ url: hub.url, token: (await tokenOf(hub, "ada")).secret });
  let saved = "";
  const caughtUp = async () => {
    const copy = new Copy(saved ? (JSON.parse(saved) as SavedCopy<"content">) : undefined);
    const copies = client.keep(copy, { fields: ["content"] });
    await copies.next();
    await copies.return(undefined);
    saved = JSON.stringify(copy);
    return Object.fromEntries([...copy.notes].map(([path, { note }]) => [path, note?.content]));
  };

  expect(await caughtUp()).toEqual({ "a/1.md": "One", "a/2.md": "Two" });
  await hub.api.updateNotes([{ move: { path: "a/1.md", to: "a/4.md" } }, { hide: { path: "a/2.md" } }]);
  expect(await caughtUp()).toEqual({ "a/4.md": "One" });
  await hub.mutate(`setUserAccess(name: "ada", access: {read: ["b/**"]}) { name }`);
  expect(await caughtUp()).toEqual({ "b/3.md": "Three" });
});

test("refusals carry their code and details, and an abort ends the feed quietly", async () => {
  const hub = await Hub.start({ "a.md": "" });
  const actualHash = (await hub.api.note("a.md", ["hash"]))?.hash;
  const write = hub.api.updateNotes([{ upsert: { path: "a.md", content: "x", expectedHash: "" } }]);
  await expect(write).rejects.toMatchObject({ code: "CONFLICT", retryable: false, details: { actualHash } });
  await expect(hub.api.changes({ cursor: "?" }).next()).rejects.toMatchObject({ code: "BAD_CURSOR" });

  const stop = new AbortController();
  const onStatus = () => setImmediate(() => stop.abort());
  for await (const page of hub.api.changes({ signal: stop.signal, onStatus })) expect(page.changes).toEqual([]);
  expect(stop.signal.aborted).toBe(true);
});

test("a hub that resets on every page is reported", async () => {
  const body = JSON.stringify({ data: { page: { changes: [], nextCursor: "c", hasMore: false, reset: true } } });
  const url = await serve((_, response) =>
    response.writeHead(200, { "Content-Type": "text/event-stream" }).write(`event: next\ndata: ${body}\n\n`.repeat(50)),
  );
  const stop = new AbortController();
  const pages = new Client({ url }).changes({
    cursor: "c",
    signal: stop.signal,
    onStatus: (_, error) => error && stop.abort(error.message),
  });
  let resets = 0;
  for await (const page of pages) resets += Number(page.reset);
  expect(resets).toBe(4);
  expect(stop.signal.reason).toMatch(/resets the feed/);
});
