import { expect } from "vitest";
import { browserTest, press, sees, signedIn, submit } from "../rig/browser";
import { Hub } from "../rig/hub";

browserTest("a watch made in the app reports to the open inbox, and can be paused and deleted", async () => {
  const hub = await Hub.start();
  const page = await signedIn(hub, "/watches");
  const fields = { Name: "Plans", Paths: "plans/[", "Gather changes for (seconds)": "1" };
  const dialog = await submit(page.getByRole("main"), "New watch", fields, "Create");
  await sees(dialog.getByRole("alert"), "plans/[");
  await dialog.getByLabel("Paths").fill("plans/**");
  await press(dialog, "Create");
  const row = page.getByRole("row", { name: "Plans" });
  await sees(row, "active");

  const inbox = await signedIn(hub, "/inbox");
  await sees(inbox, "Nothing yet");
  await hub.write({ "plans/One.md": "", "plans/Two.md": "", "Other.md": "" });
  await sees(inbox.locator(".fire"), "2 changes");
  expect(await inbox.locator(".fire a").allTextContents()).toEqual(["One", "Two"]);

  await row.getByRole("link").click();
  await press(row, "Pause");
  await sees(row, "paused");
  await sees(page.getByRole("region", { name: "History" }), "delivered");
  await page.getByRole("link", { name: "Inbox 1 unread" }).waitFor();
  await submit(row, "Delete", {}, "Delete");
  await sees(inbox, "Nothing yet");
});

browserTest("another's fires name their sender, who can be muted and unmuted", async () => {
  const hub = await Hub.start();
  await hub.mutate(`createUser(name: "ada", access: {read: ["**"]}) { name }`);
  await hub.mutate(`createWatch(watch: {name: "News", debounceSeconds: 1, users: ["ada"]}) { id }`);
  await hub.write({ "One.md": "" });
  const page = await signedIn(hub, "/inbox", { user: "ada" });
  await sees(page.locator(".fire"), "from admin.key");

  await submit(page.locator(".fire"), "Mute", {}, "Mute");
  await sees(page, "Nothing yet");
  await press(page, "Unmute admin.key");
  await sees(page.locator(".fire"), "News");
});
