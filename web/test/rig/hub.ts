import { Client } from "@notewire/client";
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { inject, onTestFinished, vi } from "vitest";

// A developer's own settings must not reach the hubs under test.
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("NOTEWIRE_")));

/** The real binary, serving a data folder of its own until the test ends. */
export class Hub {
  url = "";
  key = "";
  private readonly data = mkdtempSync(join(inject("scratch"), "hub-"));
  private process?: ChildProcess;

  private constructor(private readonly flags: string[]) {}

  static async start(notes: Record<string, string> = {}, ...flags: string[]): Promise<Hub> {
    const hub = new Hub(flags);
    onTestFinished(() => hub.stop());
    await hub.serve();
    if (Object.keys(notes).length) await hub.write(notes);
    return hub;
  }

  static async startOnCopyOf(data: string): Promise<Hub> {
    const hub = new Hub([]);
    onTestFinished(() => hub.stop());
    cpSync(data, hub.data, { recursive: true });
    await hub.serve();
    return hub;
  }

  /** A client with the API key. */
  get api(): Client {
    return new Client({ url: this.url, token: this.key });
  }

  /** Starts serving: on the same port as before, unless another is asked for. */
  async serve(listen = this.url ? new URL(this.url).host : "127.0.0.1:0"): Promise<void> {
    const read = (name: string) => readFileSync(join(this.data, name), "utf8").trim();
    rmSync(join(this.data, "hub.url"), { force: true });
    const args = ["serve", "--data", this.data, "--listen", listen, ...this.flags];
    const process = (this.process = spawn(inject("binary"), args, { env, stdio: ["ignore", "ignore", "pipe"] }));
    let log = "";
    process.stderr.on("data", (chunk: Buffer) => (log += chunk.toString()));
    await vi.waitFor(
      async () => {
        if (process.exitCode !== null) throw new Error(`the hub exited:\n${log}`);
        this.url = read("hub.url");
        if (!(await fetch(`${this.url}/healthz`)).ok) throw new Error("the hub is not ready");
      },
      { timeout: 30_000, interval: 20 },
    );
    this.key = read("admin.key");
  }

  async stop(signal: NodeJS.Signals = "SIGKILL"): Promise<void> {
    const { process } = this;
    this.process = undefined;
    if (process?.exitCode !== null) return;
    process.kill(signal);
    await once(process, "exit");
  }

  async write(notes: Record<string, string>): Promise<void> {
    await this.api.updateNotes(Object.entries(notes).map(([path, content]) => ({ upsert: { path, content } })));
  }

  async content(path: string): Promise<string | undefined> {
    return (await this.api.note(path, ["content"]))?.content;
  }

  /** Runs one mutation, written in place, and returns its result. */
  async mutate<Result = unknown>(field: string): Promise<Result> {
    return (await this.api.request<{ result: Result }>(`mutation { result: ${field} }`)).result;
  }

  /** A link that signs a user in at `origin`, which may be a proxy's. */
  async signInLink(user: string, origin = this.url): Promise<string> {
    const { pathname, search } = new URL(await this.mutate<string>(`createSignInLink(user: ${JSON.stringify(user)})`));
    return origin + pathname + search;
  }
}
