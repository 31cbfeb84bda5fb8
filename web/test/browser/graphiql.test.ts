import { expect } from "vitest";
import { examples } from "../../src/graphiql/examples";
import { browserTest, press, sees, signedIn } from "../rig/browser";
import { Hub } from "../rig/hub";

browserTest("GraphiQL streams a subscription, runs every example and shows the peer schema", async () => {
  const hub = await Hub.start({ "First.md": "A note" });
  const page = await signedIn(hub, "/graphiql");
  const result = page.getByRole("region", { name: "Result Window" });
  const run = page.locator(".graphiql-execute-button");

  await sees(page.locator(".graphiql-query-editor"), "noteChanges");
  await run.click();
  await sees(result, "nextCursor");
  await hub.write({ "Streamed.md": "" });
  await sees(result, "Streamed.md");
  await run.click();

  const answers = { Newest: "totalCount", Search: "<mark>", Append: "Scratch.md", Snapshot: "hasMore" };
  expect(Object.keys(answers)).toHaveLength(examples.length - 1);
  for (const [tab, answer] of Object.entries(answers)) {
    await page.getByRole("tab", { name: tab }).click();
    await run.click();
    await sees(result, answer);
  }

  await page.getByRole("button", { name: "Open settings dialog" }).click();
  await page.keyboard.press("Escape");
  await page.getByRole("link", { name: "Peer schema" }).click();
  await sees(page, "Main schema");
  await press(page, "Show Documentation Explorer");
  const docs = page.getByRole("region", { name: "Documentation Explorer" });
  await docs.getByRole("link", { name: "Query", exact: true }).click();
  await sees(docs, "changesSince");
  expect(await docs.getByRole("link", { name: "users", exact: true }).count()).toBe(0);
});
