import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import type { TestProject } from "vitest/node";

declare module "vitest" {
  interface ProvidedContext {
    binary: string;
    chromium: string;
    scratch: string;
  }
}

const noChromium = "Chromium is not on PATH. Install it (`apt-get install chromium`), or set CHROMIUM to its path.";

function findChromium(): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = ["chromium", "chromium-browser"].flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.CHROMIUM ?? candidates.find((path) => existsSync(path));
}

/** Finds Chromium, and builds the hub unless NOTEWIRE_BIN names one. */
export default function setup(project: TestProject) {
  const chromium = findChromium();
  if (!chromium && process.env.CI === "true") throw new Error(noChromium);
  if (!chromium) console.warn(`Skipping the browser tests (test/browser): ${noChromium}`);

  const scratch = mkdtempSync(join(tmpdir(), "notewire-web-"));
  const given = process.env.NOTEWIRE_BIN;
  const binary = given ? resolve(given) : join(scratch, "notewire");
  if (!given)
    execFileSync("go", ["build", "-o", binary, "."], { cwd: resolve(project.config.root, ".."), stdio: "inherit" });

  project.provide("binary", binary);
  project.provide("chromium", chromium ?? "");
  project.provide("scratch", scratch);
  return () => rmSync(scratch, { recursive: true, force: true });
}
