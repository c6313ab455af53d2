// A real Chromium, shared by the tests of a file.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, type BrowserContextOptions, chromium } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";

const onPath = (name: string) =>
  (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name));

/** The variable is taken at its word, so a wrong one fails the tests and does not skip them. */
export const CHROMIUM =
  process.env.PAIRMILL_TEST_CHROMIUM ||
  ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
    .flatMap(onPath)
    .find(existsSync);

let launched: Promise<Browser> | undefined;
afterAll(async () => (await launched)?.close());

/** Opens a page. The test fails if it logs an error, or asks for anything outside its folder. */
export async function openPage(url: string, options?: BrowserContextOptions) {
  launched ??= chromium.launch({ executablePath: CHROMIUM });
  const context = await (await launched).newContext(options);
  context.setDefaultTimeout(60_000);
  const faults: string[] = [];
  const folder = new URL(".", url).href;
  context.on("request", (request) => {
    const asked = request.url();
    if (!asked.startsWith(folder) && !asked.startsWith("blob:")) faults.push(`asked for ${asked}`);
  });
  context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  context.on("weberror", (error) => faults.push(error.error().message));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  const page = await context.newPage();
  await page.goto(url);
  return page;
}
