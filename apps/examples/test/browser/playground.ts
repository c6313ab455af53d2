// Uses the playground as a person would.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { BrowserContextOptions } from "playwright-core";
import { scratchFolder } from "../../../cli/test/pairmill.ts";
import { openPage } from "./chromium.ts";

export const BUILT = new URL("../../dist/playground/", import.meta.url);

export async function openPlayground(
  url = new URL("index.html", BUILT).href,
  options?: BrowserContextOptions,
) {
  const page = await openPage(url, options);
  const devtools = await page.context().newCDPSession(page);
  const settled = () => page.locator('#result[aria-busy="false"]').waitFor();

  return {
    page,
    settled,
    /** Drags real files or folders in from outside the browser. */
    async drop(paths: string[]) {
      const data = { items: [], files: paths, dragOperationsMask: 1 };
      for (const type of ["dragEnter", "dragOver", "drop"] as const) {
        await devtools.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
      }
    },
    async trainedOn(corpus: string) {
      await page.locator("#corpus", { hasText: corpus }).waitFor();
      await settled();
    },
    async type(text: string) {
      await page.getByRole("textbox").fill(text);
      await settled();
    },
    async setSize(vocabSize: number) {
      await page.getByRole("spinbutton").fill(String(vocabSize));
      await page.keyboard.press("Enter");
      await settled();
    },
    size: async () => Number(await page.getByRole("spinbutton").inputValue()),
    pieces: () => page.locator("#pieces > span").allTextContents(),
    ids: async () => (await page.locator("#ids .chip").allTextContents()).map(Number),
    async download() {
      const [download] = await Promise.all([
        page.waitForEvent("download"),
        page.getByRole("button", { name: "Download" }).click(),
      ]);
      return { [download.suggestedFilename()]: readFileSync(await download.path(), "utf8") };
    },
  };
}

/** Writes files, and gives their paths. */
export function pathsOf(files: Record<string, string | Uint8Array>) {
  const folder = scratchFolder(files);
  return Object.keys(files).map((name) => join(folder, name));
}
