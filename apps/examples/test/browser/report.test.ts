import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { train } from "@pairmill/core";
import { evaluate } from "@pairmill/stream";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../cli/test/pairmill.ts";
import { declaration } from "../../src/sample/declarations.ts";
import { CHROMIUM, openPage } from "./chromium.ts";

test.skipIf(!CHROMIUM)(
  "an evaluation's figures are on a phone's screen, with the best marked",
  async () => {
    const [english, russian] = ["eng", "rus"].map(declaration);
    const folder = scratchFolder({ "texts/en.txt": english, "texts/ru.txt": russian });
    const tokenizers = [
      ["only-english/tokenizer.json", await train([english], { vocabSize: 800 })],
      ["both", await train([english, russian], { vocabSize: 800 })],
      ["no spaces", await train([english, russian], { pattern: "whitespace" })],
    ];
    const html = join(folder, "report.html");
    await evaluate(tokenizers, [["all", [join(folder, "texts")]]], {
      byFile: true,
      parallel: true,
      html,
    });
    const page = await openPage(pathToFileURL(html).href, {
      viewport: { width: 390, height: 800 },
    });
    const cells = page.locator(".matrix").first().locator("td");
    const edges = await cells.evaluateAll((all) =>
      all.map((td) => td.getBoundingClientRect().right),
    );
    expect(Math.max(...edges)).toBeLessThanOrEqual(390);
    const marks = (await cells.allTextContents()).map((text) => text.match(/^[★⚠]/)?.[0] ?? "-");
    expect(marks.join("")).toBe("★-⚠-★⚠-★⚠");
  },
);
