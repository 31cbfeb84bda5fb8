import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { browserTest, connection, newWindow, press, sees, seesNo, signedIn, submit } from "../rig/browser";
import { Hub } from "../rig/hub";
import { serve } from "../rig/servers";

const shared = (subgraph: string, text: string) => `---\nsubgraph: ${subgraph}\n---\n${text}`;

browserTest("an admin adds a user, whose notes vanish as they are unshared", async () => {
  const hub = await Hub.start({ "Roadmap.md": shared("team", "Secret plans"), "Guide.md": shared("team", "Welcome") });
  const admin = await signedIn(hub, "/admin/users");
  const dialog = await submit(admin.getByRole("main"), "Add user", { Name: "ada", Subgraphs: "team" }, "Add");
  const link = await dialog.getByLabel("Sign-in link").inputValue();
  await press(dialog, "Done");

  const ada = await newWindow({ baseURL: hub.url });
  await ada.goto(link);
  await ada.locator(".tree").getByRole("link", { name: "Roadmap" }).click();
  await sees(ada, "Secret plans");
  await connection(ada, "Live");
  await hub.write({ "Roadmap.md": "Secret plans" });
  await sees(ada, "No note here");
  await seesNo(ada.locator(".tree"), "Roadmap");

  await ada.locator(".tree").getByRole("link", { name: "Guide" }).click();
  await sees(ada, "Welcome");
  const row = admin.getByRole("row", { name: "ada" });
  await submit(row, "Edit", { Subgraphs: "" }, "Save");
  await seesNo(ada, "Welcome");
  await sees(ada.locator(".tree"), "No notes yet");

  await submit(row, "Remove", {}, "Remove");
  await sees(ada, "Sign in with a link");
  await ada.goto(link);
  await sees(ada, "has been used or has expired");
});

browserTest("a visitor is told how to sign in, until something is public", async () => {
  const hub = await Hub.start({ "Open.md": shared("public", "For all"), "Closed.md": "Not for all" });
  const visitor = await newWindow();
  await visitor.goto(hub.url);
  await sees(visitor, "notewire user link");

  const admin = await signedIn(hub, "/admin/public");
  await submit(admin.getByRole("main"), "Change", { Subgraphs: "public" }, "Save");
  await sees(visitor.locator(".tree"), "Open");
  expect(await visitor.getByText("Closed").count()).toBe(0);

  await admin.locator(".tree").getByRole("link", { name: "Open" }).click();
  await sees(admin.locator(".readers"), "Everyone");
  await press(admin, "Sign out admin");
  await admin.getByRole("link", { name: "Sign in" }).waitFor();
  await seesNo(admin, "Closed");
});

browserTest("keys and tokens are made and revoked", async () => {
  const hub = await Hub.start();
  const page = await signedIn(hub, "/admin/keys");
  const main = page.getByRole("main");
  const statusWith = async (token: string) =>
    (await fetch(`${hub.url}/graphql?query={viewer{name}}`, { headers: { Authorization: `Bearer ${token}` } })).status;
  const secretOf = async (opener: string, fields: Record<string, string>) => {
    const dialog = await submit(main, opener, fields, "Create");
    const secret = await dialog.locator(".secret").inputValue();
    await press(dialog, "Done");
    return secret;
  };

  const key = await secretOf("New key", { Name: "backup" });
  expect(await statusWith(key)).toBe(200);
  await submit(page.getByRole("row", { name: "backup" }), "Revoke", {}, "Revoke");
  await seesNo(main, "backup");
  expect(await statusWith(key)).toBe(401);

  await page.getByRole("link", { name: "Tokens" }).click();
  expect(await statusWith(await secretOf("New token", {}))).toBe(200);
  expect(await statusWith(await secretOf("New scoped token", { "Paths to read": "**" }))).toBe(200);
});

browserTest("another origin follows changes with a scoped token, but cannot use the cookie", async () => {
  const example = readFileSync(new URL("../../../examples/eventsource.html", import.meta.url));
  const site = () => serve((_, response) => response.writeHead(200, { "Content-Type": "text/html" }).end(example));
  const [allowed, stranger] = [await site(), await site()];
  const hub = await Hub.start({ "Private.md": "Hidden words" }, "--allow-origin", allowed);
  const page = await signedIn(hub);

  // Both origins are the same site as the hub, so the browser does send the cookie.
  for (const origin of [stranger, allowed]) {
    await page.goto(origin);
    const answers = await page.evaluate(async (url) => {
      const post = (query: string, mode: RequestMode, type: string) =>
        fetch(`${url}/graphql`, {
          method: "POST",
          mode,
          credentials: "include",
          headers: { "Content-Type": type },
          body: JSON.stringify({ query }),
        }).then((response) => response.text(), String);
      const write = `mutation { updateNotes(edits: [{hide: {path: "Private.md"}}]) { cursor } }`;
      await post(write, "no-cors", "text/plain");
      await post(write, "cors", "application/json");
      const read = `{ note(path: "Private.md") { content } }`;
      const get = () => fetch(`${url}/graphql?query=${encodeURIComponent(read)}`, { credentials: "include" });
      return [await post(read, "cors", "application/json"), await get().then((response) => response.text(), String)];
    }, hub.url);
    expect(answers.join()).not.toContain("Hidden words");
    expect(await hub.content("Private.md")).toBe("Hidden words");
  }

  await page.getByLabel("Hub").fill(hub.url);
  await page
    .getByLabel("Scoped token")
    .fill(await hub.mutate<string>(`createScopedToken(access: {read: ["news/**"]})`));
  await press(page, "Follow");
  await sees(page.getByRole("status"), "Live");
  await hub.write({ "Other.md": "", "news/Today.md": "" });
  await expect.poll(() => page.getByRole("listitem").allTextContents()).toEqual(["CREATE news/Today.md"]);
});
