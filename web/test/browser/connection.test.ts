import type { Page } from "playwright-core";
import { expect } from "vitest";
import { browserTest, connection, sees, signedIn, typeAtEnd } from "../rig/browser";
import { Hub } from "../rig/hub";
import { proxy } from "../rig/servers";

browserTest("a restart behind a proxy that answers 502 loses no change and no typing", async () => {
  const hub = await Hub.start({ "Draft.md": "Saved. " });
  const front = await proxy(hub);
  const page = await signedIn(hub, "/", { origin: front.url });
  const editor = await page.context().newPage();
  await editor.goto("/edit/Draft.md");
  await typeAtEnd(editor, "Unsaved.");
  await connection(page, "Live");

  front.down = true;
  await hub.stop("SIGTERM");
  await connection(page, "Reconnecting");
  await expect.poll(() => front.badGateways).toBeGreaterThan(1);
  await editor.keyboard.press("ControlOrMeta+s");
  await sees(editor.getByRole("alert"), "HTTP 502");
  await hub.serve("127.0.0.1:0");
  // No query could show a note that came and went: only a resumed feed can.
  await hub.write({ "Fleeting.md": "" });
  await hub.api.updateNotes([{ hide: { path: "Fleeting.md" } }]);
  front.down = false;

  await sees(page.locator("[data-event=REMOVE]"), "Fleeting");
  await connection(page, "Live");
  await editor.keyboard.press("ControlOrMeta+s");
  await expect.poll(() => hub.content("Draft.md")).toBe("Saved. Unsaved.");
  expect(front.streamed).not.toContain("event: complete");
});

browserTest("behind a buffering proxy the app long-polls", async () => {
  const hub = await Hub.start({ "Note.md": "Before" });
  const front = await proxy(hub, { buffering: true });
  const page = await signedIn(hub, "/n/Note.md", { origin: front.url });
  await connection(page, "Polling");
  await hub.write({ "Note.md": "After" });
  await sees(page.getByRole("article"), "After");
  expect(front.unbuffered).toBe(true);
});

browserTest("eight tabs on HTTP/1.1 share one stream, and go on when its tab closes", async () => {
  const hub = await Hub.start({ "Note.md": "Round one" });
  const front = await proxy(hub);
  const first = await signedIn(hub, "/n/Note.md", { origin: front.url });
  await connection(first, "Live");
  const others = [];
  for (let i = 1; i < 8; i++) {
    const tab = await first.context().newPage();
    await tab.goto("/n/Note.md");
    await connection(tab, "Live");
    others.push(tab);
  }
  expect(front.openStreams).toBe(1);
  await hub.write({ "Note.md": "Round two" });
  for (const tab of [first, ...others]) await sees(tab, "Round two");

  await first.close();
  await hub.write({ "Note.md": "Round three" });
  for (const tab of others) await sees(tab, "Round three");
});

// Headless tabs all count as visible, so the test says otherwise in the page.
const setHidden = (tab: Page, value: boolean) =>
  tab.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, value);

browserTest("a hidden tab closes its stream, and misses nothing whichever tab opens the next", async () => {
  const hub = await Hub.start({ "Note.md": "Round one" });
  const front = await proxy(hub);
  const tab = await signedIn(hub, "/n/Note.md", { origin: front.url });
  const changeWhileHidden = async (text: string) => {
    await setHidden(tab, true);
    await expect.poll(() => front.openStreams).toBe(0);
    await hub.write({ "Note.md": text });
  };
  await connection(tab, "Live");

  await changeWhileHidden("Round two");
  await setHidden(tab, false);
  await sees(tab, "Round two");

  await changeWhileHidden("Round three");
  await (await tab.context().newPage()).goto("/");
  await sees(tab, "Round three");
});
