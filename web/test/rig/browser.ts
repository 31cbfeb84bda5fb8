import { type Browser, chromium, type BrowserContextOptions, type Locator, type Page } from "playwright-core";
import { afterAll, expect, inject, onTestFinished, test } from "vitest";
import type { Hub } from "./hub";

const executablePath = inject("chromium");
let browser: Promise<Browser> | undefined;

afterAll(async () => {
  await (await browser)?.close();
});

/** A test that needs Chromium. */
export const browserTest = test.skipIf(!executablePath);

/** Opens a window with cookies of its own. An uncaught error or a breach of the Content-Security-Policy fails the test. */
export async function newWindow(options: BrowserContextOptions = {}): Promise<Page> {
  browser ??= chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  const context = await (await browser).newContext(options);
  context.setDefaultTimeout(20_000);
  const faults: string[] = [];
  context.on("weberror", (failure) => faults.push(failure.error().message));
  context.on("console", (message) => {
    if (/Content.Security.Policy/i.test(message.text())) faults.push(message.text());
  });
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  return context.newPage();
}

/** Opens a window that is signed in, at `path`. */
export async function signedIn(hub: Hub, path = "/", { user = "admin", origin = hub.url } = {}): Promise<Page> {
  const page = await newWindow({ baseURL: origin });
  await page.context().request.get(await hub.signInLink(user, origin));
  await page.goto(path);
  return page;
}

/** Waits until the connection indicator says so. */
export const connection = (page: Page, status: string) =>
  page.getByRole("status").getByText(status, { exact: true }).waitFor();

/** Waits until a text is shown. */
export const sees = (within: Page | Locator, text: string) => within.getByText(text).first().waitFor();

/** Waits until a text is shown nowhere. */
export const seesNo = (within: Page | Locator, text: string) =>
  within.getByText(text).first().waitFor({ state: "detached" });

/** Clicks the button with this name. */
export const press = (within: Page | Locator, name: string) =>
  within.getByRole("button", { name, exact: true }).click();

/** Opens a dialog by its button, fills in fields by their labels, and confirms. */
export async function submit(within: Locator, opener: string, fields: Record<string, string>, confirm: string) {
  await press(within, opener);
  const dialog = within.page().getByRole("dialog");
  for (const [label, value] of Object.entries(fields)) await dialog.getByLabel(label, { exact: true }).fill(value);
  await press(dialog, confirm);
  return dialog;
}

/** Types at the end of the editor's text. */
export async function typeAtEnd(page: Page, text: string): Promise<void> {
  await page.getByRole("textbox", { name: "Note text" }).press("ControlOrMeta+End");
  await page.keyboard.insertText(text);
}
