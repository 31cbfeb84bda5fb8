import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, inject, onTestFinished, test } from "vitest";
import { Hub } from "./rig/hub";

const web = join(import.meta.dirname, "..");
const run = promisify(execFile);

/** A project that has the packed client installed, beside the libraries that the recipes use. */
async function project(): Promise<string> {
  const root = mkdtempSync(join(inject("scratch"), "project-"));
  const installed = join(root, "node_modules/@notewire/client");
  mkdirSync(installed, { recursive: true });
  const { stdout } = await run("npm", ["pack", "--silent", "--pack-destination", root], { cwd: join(web, "client") });
  await run("tar", ["-xf", join(root, stdout.trim()), "-C", installed, "--strip-components=1"]);
  for (const name of ["graphql", "graphql-sse", "@apollo", "@urql", "rxjs"]) {
    symlinkSync(join(web, "node_modules", name), join(root, "node_modules", name));
  }
  return root;
}

test("the manual's recipes run on the packed client, Apollo and urql", async () => {
  const manual = readFileSync(join(web, "../docs/browser-clients.md"), "utf8");
  const recipes = [...manual.matchAll(/```js\n([^]*?)```/g)].map(([, code = ""]) => code);
  expect(recipes).toHaveLength(4);
  const root = await project();
  const hub = await Hub.start();
  const outputs = recipes.map((code, index) => {
    const file = join(root, `recipe${index}.mjs`);
    writeFileSync(file, `const url = ${JSON.stringify(hub.url)}, token = ${JSON.stringify(hub.key)};\n${code}`);
    const child = execFile(process.execPath, [file]);
    onTestFinished(() => void child.kill());
    const output = { text: "" };
    for (const stream of [child.stdout, child.stderr]) stream?.on("data", (text: string) => (output.text += text));
    return output;
  });
  // Each recipe subscribes in its own time, so the note changes until all have seen it.
  let round = 0;
  for (const output of outputs) {
    const afterAWrite = async () => {
      await hub.write({ "projects/Seen.md": `Round ${round++}` });
      return output.text;
    };
    await expect.poll(afterAWrite, { interval: 200 }).toContain("projects/Seen.md");
    expect(output.text).not.toContain("Error");
  }
});
