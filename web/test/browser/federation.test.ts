import { browserTest, press, sees, seesNo, signedIn, submit } from "../rig/browser";
import { Hub } from "../rig/hub";

const shared = (text: string) => `---\nsubgraph: partners\n---\n${text}`;

browserTest("one hub invites another, which reads it as a kb", async () => {
  const provider = await Hub.start({
    "docs/Start.md": shared("Read [[Next]]."),
    "docs/Next.md": shared("An axolotl."),
    "Private.md": "",
  });
  const there = await signedIn(provider, "/admin/peers");
  const dialog = await submit(
    there.getByRole("main"),
    "Invite a peer",
    { Name: "branch", Subgraphs: "partners" },
    "Invite",
  );
  const invite = await dialog.getByLabel("Invite").inputValue();
  await press(dialog, "Done");
  await there.getByRole("link", { name: "Preview" }).click();
  await sees(there.getByRole("region", { name: "Preview" }), "2 notes");

  const here = await signedIn(await Hub.start(), "/admin/kbs");
  await submit(here.getByRole("main"), "Add a knowledge base", { Name: "head-office", Invite: invite }, "Add");
  await here.getByRole("combobox", { name: "Knowledge base" }).selectOption("head-office");
  await here.locator(".changes").getByRole("link", { name: "Start" }).click();
  await here.locator("a.wikilink").click();
  await sees(here.getByRole("article"), "An axolotl.");
  await provider.write({ "docs/Next.md": shared("A newt."), "docs/Third.md": shared("") });
  await sees(here.getByRole("article"), "A newt.");
  await sees(here.locator(".tree"), "Third");
  await here.getByRole("searchbox").fill("newt");
  await here.locator(".hits a").click();
  await sees(here.getByRole("article"), "A newt.");

  await seesNo(there.getByRole("row", { name: "branch" }), "Never");
  await submit(there.getByRole("row", { name: "branch" }), "Revoke", {}, "Revoke");
  await seesNo(here, "A newt.");
});
