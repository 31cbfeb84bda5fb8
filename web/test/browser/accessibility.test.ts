import axe from "axe-core";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { browserTest, newWindow, press, signedIn } from "../rig/browser";
import { Hub } from "../rig/hub";

const rich = `---
type: task
status: todo
subgraph: team
---
# Rich

A [[Missing]] link, [[عربي]], \`code\` and ![a picture](https://pictures.invalid/a.png).

- [x] Done
- [ ] Not yet

> [!warning] Careful
> A callout.

| A | B |
|---|---|
| 1 | 2 |

\`\`\`
${"wide ".repeat(60)}
\`\`\`
`;

async function audit(page: Page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>(`axe.run({ resultTypes: ["violations"] })`);
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect
    .soft(
      serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
      page.url(),
    )
    .toEqual([]);
  expect
    .soft(
      await page.evaluate(() => document.documentElement.scrollWidth - innerWidth),
      `${page.url()} scrolls sideways`,
    )
    .toBeLessThanOrEqual(0);
}

browserTest.for([
  { name: "light, on a desktop", colorScheme: "light", width: 1280 },
  { name: "dark, on a phone", colorScheme: "dark", width: 375 },
] as const)("axe finds nothing serious in $name", async ({ colorScheme, width }) => {
  const hub = await Hub.start({ "a/Rich.md": "Earlier", "عربي.md": "Notewire مركز للملاحظات يخبرك بما تغيّر" });
  const page = await signedIn(hub);
  const query = `mutation { createWatch(watch: {name: "All", debounceSeconds: 1}) { id } }`;
  await page.evaluate(
    (body) => fetch("/graphql", { method: "POST", headers: { "Content-Type": "application/json" }, body }),
    JSON.stringify({ query }),
  );
  await hub.write({ "a/Rich.md": rich });
  await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
  await page.setViewportSize({ width, height: 800 });
  const views = {
    "/": ".changes",
    "/n/a/Rich.md": ".readers",
    "/edit/a/Rich.md": ".cm-line",
    "/history/a/Rich.md": ".diff",
    "/search?q=callout": ".hits li",
    "/board": ".column li",
    "/inbox": ".fire",
    "/watches?id=All": ".fire",
    "/admin/users": ".records",
  };
  for (const [view, ready] of Object.entries(views)) {
    await page.goto(view);
    await page.locator(ready).first().waitFor();
    await audit(page);
  }
  await press(page, "Add user");
  await audit(page);

  await page.goto("/n/عربي.md");
  expect(await page.locator(".prose p").evaluate((line) => getComputedStyle(line).direction)).toBe("rtl");

  const visitor = await newWindow({ colorScheme, viewport: { width, height: 800 } });
  await visitor.goto(`${hub.url}/?signin=failed`);
  await visitor.getByRole("alert").waitFor();
  await audit(visitor);
});
