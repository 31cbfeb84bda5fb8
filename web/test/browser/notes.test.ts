import { expect } from "vitest";
import { browserTest, connection, newWindow, press, sees, seesNo, signedIn, submit, typeAtEnd } from "../rig/browser";
import { Hub } from "../rig/hub";

browserTest("an edit in one window appears in another, with who made it", async () => {
  const hub = await Hub.start({ "plans/Launch.md": "First line\r\nSecond line\r\n" });
  await hub.mutate(`createUser(name: "ada", access: {write: ["plans/**"]}) { name }`);
  const reader = await signedIn(hub, "/n/plans/Launch.md");
  const writer = await signedIn(hub, "/edit/plans/Launch.md", { user: "ada" });
  await connection(reader, "Live");

  await typeAtEnd(writer, "Third line\n");
  await writer.keyboard.press("ControlOrMeta+s");

  await sees(reader.getByRole("article"), "Third line");
  await sees(reader.getByRole("complementary"), "Changed by ada");
  await writer.getByText("Saved", { exact: true }).waitFor();
  expect(await hub.content("plans/Launch.md")).toBe("First line\r\nSecond line\r\nThird line\r\n");
});

browserTest("links, backlinks, the tree and search lead to notes with odd names", async () => {
  const odd = "100% [draft]/a+b & c?.md";
  const hub = await Hub.start({
    "Home.md": "See [[a+b & c?#Far below]] and [[Nowhere]].",
    [odd]: `${"A paragraph.\n\n".repeat(80)}## Far below\n\nA quokka.`,
  });
  const page = await signedIn(hub, "/n/Home.md");

  await page.locator("a.wikilink").click();
  await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(1000);
  await page.reload();
  await page.locator(".tree").getByRole("link", { name: "a+b & c?" }).waitFor();
  await page.locator(".backlinks").getByRole("link", { name: "Home" }).click();
  await page.locator(".wikilink.missing").waitFor();

  await page.keyboard.press("/");
  await page.keyboard.type("quokka");
  await page.locator(".hits mark").waitFor();
  await hub.write({ "Later.md": "Another quokka." });
  await sees(page.locator(".hits"), "Later.md");
  expect(page.url()).toBe(`${hub.url}/search?q=quokka`);
});

browserTest("many backlinks come a part at a time, and like titles show their folders", async () => {
  const folders = Array.from({ length: 14 }, (_, index) => `team ${index + 10}`);
  const hub = await Hub.start({ "Hub.md": "", ...Object.fromEntries(folders.map((at) => [`${at}/A.md`, "[[Hub]]"])) });
  const page = await signedIn(hub, "/n/Hub.md");
  const items = () => page.locator(".backlinks li").allTextContents();
  const expected = folders.map((at) => `A ${at}`);
  await expect.poll(items).toEqual([...expected.slice(0, 12), "Show more"]);
  await press(page, "Show more");
  await expect.poll(items).toEqual(expected);
});

browserTest("a note is created, moved, restored and hidden", async () => {
  const hub = await Hub.start({ "Taken.md": "Keep me" });
  const page = await signedIn(hub, "/new");
  const main = page.getByRole("main");
  await page.getByLabel("Path").fill("Taken");
  await typeAtEnd(page, "One");
  await press(page, "Create");
  await sees(page, "There is a note at Taken.md already");
  await page.getByLabel("Path").fill("ideas/First");
  await press(page, "Create");
  await sees(page.getByRole("article"), "One");
  expect(await hub.content("Taken.md")).toBe("Keep me");

  const other = await page.context().newPage();
  await other.goto("/n/ideas/First.md");
  await connection(other, "Live");
  await page.bringToFront();
  await submit(main, "Move", { "New path": "ideas/Second" }, "Move");
  await other.waitForURL("/n/ideas/Second.md");

  await hub.write({ "ideas/Second.md": "Two" });
  await page.getByRole("link", { name: "History" }).click();
  await sees(page.locator("del"), "One");
  await sees(page.locator("ins"), "Two");
  await page.getByRole("navigation", { name: "Versions" }).getByRole("link").last().click();
  await press(page, "Restore this version");
  await expect.poll(() => hub.content("ideas/Second.md")).toBe("One");

  await sees(page.locator("ins"), "One");
  await page.getByRole("link", { name: "Read" }).click();
  await sees(page.getByRole("article"), "One");
  await submit(main, "Hide", {}, "Hide");
  await sees(other, "No note here");
  await seesNo(other.locator(".tree"), "ideas");
});

browserTest("a conflict shows both texts and loses neither", async () => {
  const base = "Top\n\nMiddle\n\nMore\n\nEnd\n";
  const hub = await Hub.start({ "Plan.md": base });
  const page = await signedIn(hub, "/edit/Plan.md");
  page.on("dialog", (dialog) => void dialog.accept());
  await typeAtEnd(page, "Mine\n");
  await hub.write({ "Plan.md": base.replace("Top", "Their top") });
  await sees(page.getByRole("region", { name: "Their text" }), "Their top");

  await page.reload();
  await sees(page.getByRole("textbox", { name: "Note text" }), "Mine");
  await press(page, "Combine both");
  await press(page, "Save");
  const combined = `${base.replace("Top", "Their top")}Mine\n`;
  await expect.poll(() => hub.content("Plan.md")).toBe(combined);
  await page.getByText("Saved", { exact: true }).waitFor();

  // This time the save itself finds the conflict: the other write lands just ahead of it.
  await typeAtEnd(page, "My ending");
  await page.route("**/graphql", async (route) => {
    if (route.request().postData()?.includes("updateNotes")) await hub.write({ "Plan.md": `${combined}Their ending` });
    await route.continue();
  });
  await press(page, "Save");
  await press(page, "Save mine as a copy");
  await page.waitForURL(/copy/);
  await sees(page.getByRole("article"), "My ending");
  expect(await hub.content("Plan.md")).toBe(`${combined}Their ending`);
});

browserTest("closing a tab with unsaved text asks first, after a reload too", async () => {
  const hub = await Hub.start({ "Plan.md": "Start" });
  const page = await signedIn(hub, "/edit/Plan.md");
  let asked = 0;
  page.on("dialog", (dialog) => {
    asked++;
    void dialog.accept();
  });
  await typeAtEnd(page, " and more");
  await page.reload();
  await page.getByText("Start and more").click();
  await page.close({ runBeforeUnload: true });
  await expect.poll(() => asked).toBe(2);
});

browserTest("script in a title, path or body stays text", async () => {
  const markup = `<img src=x onerror="document.body.dataset.ran=1">`;
  const path = `${markup}/${markup}.md`;
  const content = `---\ntitle: '${markup}'\nstatus: '${markup}'\n---\nzebra ${markup} <script>document.body.dataset.ran=1</script> [link](javascript:alert(1))`;
  const hub = await Hub.start({ [path]: content });
  // Without the policy, so that it is the escaping that is tested.
  const page = await newWindow({ baseURL: hub.url, bypassCSP: true });
  await page.goto(await hub.signInLink("admin"));
  const encoded = path.split("/").map(encodeURIComponent).join("/");
  for (const [view, shown] of [
    ["/", ".changes"],
    [`/n/${encoded}`, "article h1"],
    [`/history/${encoded}`, ".source"],
    [`/edit/${encoded}`, ".editor"],
    ["/search?q=zebra", ".hits"],
    ["/board", ".column li"],
  ] as const) {
    await page.goto(view);
    await sees(page.locator(shown), markup);
    expect(await page.locator("#root :is([onerror], script, img[src=x], [href^=javascript])").count(), view).toBe(0);
    expect(await page.locator("body").getAttribute("data-ran"), view).toBeNull();
  }
});

browserTest("a card moves by drag and by keyboard, and another window follows", async () => {
  const task = (status: string) => `---\ntype: task\nStatus: ${status} \n---\nText\n`;
  const hub = await Hub.start({ "Write.md": task("todo"), "Test.md": task("doing"), "Plan.md": task("done") });
  const page = await signedIn(hub, "/board?type=task");
  const other = await signedIn(hub, "/board?type=task");
  const column = (name: string, within = page) => within.getByRole("region", { name, exact: true });
  await connection(other, "Live");

  await column("todo").getByRole("listitem").dragTo(column("done"));
  await sees(column("done", other), "Write.md");

  await column("done").getByRole("link", { name: "Write" }).press("Shift+ArrowLeft");
  await sees(column("doing", other), "Write.md");
  await page.keyboard.press("Shift+ArrowLeft");
  await sees(column("todo", other), "Write.md");
  expect((await hub.api.note("Write.md", ["fields"]))?.fields).toEqual({ type: "task", Status: "todo" });
});
