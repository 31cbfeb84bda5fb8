// Times the app's pages on the hubs that `go run . -features . -keep DIR` left in bench/. It is not one of the tests.
import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Page } from "playwright-core";
import { test } from "vitest";
import { connection, newWindow, typeAtEnd } from "./rig/browser";
import { Hub } from "./rig/hub";

const home = "area-12/project-0";
const rounds = 3;

/** Waits for the frame that shows a text. Playwright's own waits poll too seldom to time anything. */
const shown = (page: Page, selector: string, text = "") =>
  page.evaluate(
    async ([selector, text]) => {
      do await new Promise(requestAnimationFrame);
      while (![...document.querySelectorAll(selector)].some((element) => element.textContent.includes(text)));
      await new Promise((painted) => setTimeout(painted));
    },
    [selector, text] as const,
  );

/** Follows a link within the app. */
const go = (page: Page, address: string) =>
  page.evaluate((href) => {
    const link = document.body.appendChild(Object.assign(document.createElement("a"), { href }));
    link.click();
    link.remove();
  }, address);

async function round(data: string, record: (name: string, value: number) => void) {
  const hub = await Hub.startOnCopyOf(data);
  const page = await newWindow({ baseURL: hub.url });
  const time = async (name: string, act: () => unknown, selector: string, text?: string) => {
    const began = performance.now();
    await act();
    await shown(page, selector, text);
    record(name, performance.now() - began);
  };
  const visit = (name: string, address: string, selector: string, text?: string) =>
    time(name, () => go(page, address), selector, text);
  const burst = async (name: string, selector: string) => {
    let requests = 0;
    const count = () => requests++;
    page.on("request", count);
    const card = `---\ntype: task\nstatus: open\n---\n`;
    const last = `after ${name}`;
    for (let batch = 0; batch < 100; batch++) {
      const paths = Array.from({ length: 10 }, (_, index) => `${home}/burst/${batch}/${index}.md`);
      await hub.write(Object.fromEntries(paths.map((path) => [path, card + last])));
    }
    const plan = `${card}# Plan ${last}\n\nquokka`;
    const end = { [`${home}/Plan.md`]: plan, [`burst/${last}.md`]: "" };
    await time(`1,000 changes, then one to show: ${name}`, () => hub.write(end), selector, last);
    page.off("request", count);
    record(`  requests meanwhile: ${name}`, requests);
  };

  const link = await hub.signInLink("admin");
  await time("sign in, to the first list", () => page.goto(link, { waitUntil: "domcontentloaded" }), ".changes li");
  await connection(page, "Live");
  await visit("open a note, and the tree down to it", `/n/${home}/Plan.md`, ".tree [aria-current]");
  await visit("open a note with 50 links", `/n/${home}/Contents.md`, ".prose .embed");
  await visit("open a note of 200 KB", `/n/${home}/Long.md`, ".prose h2", "Part 199");
  await visit("backlinks of 1 note in 20", `/n/${home}/Handbook.md`, ".backlinks li");
  await visit("open a folder with 1 note in 10", "/n/journal/", ".entries li");
  await visit("history", `/history/${home}/Plan.md`, ".history .source");
  await time("search", () => page.getByRole("searchbox").fill("quokka"), ".hits mark");
  await visit("open the editor", `/edit/${home}/Plan.md`, ".cm-line");
  await typeAtEnd(page, " More.");
  await time("save", () => page.keyboard.press("ControlOrMeta+s"), ".page-head [role=status]", "Saved");
  await visit("admin: users", "/admin/users", ".records td");
  const invited = await hub.mutate<{ invite: string }>(`invitePeer(name: "self", access: {read: ["**"]}) { invite }`);
  await hub.mutate(`addKb(name: "self", invite: "${invited.invite}") { name }`);
  await visit("a kb's note", `/n/${home}/Plan.md?kb=self`, ".prose p");
  await time("  then its tree", () => null, ".tree [aria-current]");
  await visit("board of all tasks", "/board?type=task", ".column li");
  await page.locator(".column li a").first().focus();
  await time("move a card", () => page.keyboard.press("Shift+ArrowRight"), "p.unseen", "Moved");
  await visit("board of one project", `/board?folder=${home}&type=task`, ".column li", "Plan");
  await burst("a board", ".column li");
  await go(page, `/n/${home}/Plan.md`);
  await shown(page, "article h1");
  await burst("a note", "article h1");
  await go(page, "/");
  await burst("activity", ".changes li:first-child");
  await page.close();
  await hub.stop();
}

test("the app's pages", { timeout: 600_000 }, async () => {
  if (!process.env.KEEP) throw new Error("Set KEEP to the folder that the benchmark's -keep flag named");
  const keep = resolve(process.env.KEEP);
  const table: Record<string, Record<string, number | undefined>> = {};
  for (const notes of readdirSync(keep).sort((a, b) => Number(a) - Number(b))) {
    const values = new Map<string, number[]>();
    for (let number = 0; number < rounds; number++)
      await round(join(keep, notes, "data"), (name, value) =>
        values.set(name, [...(values.get(name) ?? []), Math.round(value)]),
      );
    for (const [name, all] of values)
      (table[name] ??= {})[`${notes} notes`] = all.sort((a, b) => a - b)[Math.floor(all.length / 2)];
  }
  console.log(`Milliseconds, as medians of ${rounds}`);
  console.table(table);
});
