import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { formatCount, train } from "@pairmill/core";
import { describe, expect, onTestFinished, test } from "vitest";
import { runJson, scratchFolder, tokenizerText } from "../../../cli/test/pairmill.ts";
import { SAMPLE } from "../../src/playground/sample.ts";
import { declaration } from "../../src/sample/declarations.ts";
import { CHROMIUM } from "./chromium.ts";
import { BUILT, openPlayground, pathsOf } from "./playground.ts";

const ENGLISH = declaration("eng");

/** Runs what `npm run playground` does, and gives the address that it prints. */
async function serve() {
  const program = fileURLToPath(new URL("../../src/playground/serve.ts", import.meta.url));
  const server = spawn(process.execPath, ["--import", "tsx", program]);
  onTestFinished(() => void server.kill());
  const [line] = await once(server.stdout, "data");
  return String(line).match(/http:\/\/127\.0\.0\.1:\d+\//)[0];
}

describe.skipIf(!CHROMIUM)("the playground", () => {
  test("trains on the sample, and the slider cuts the vocabulary without retraining", async () => {
    const playground = await openPlayground();
    const { page } = playground;
    await playground.trainedOn("Universal Declaration");
    await page.context().setOffline(true);
    const bar = await page.evaluateHandle(() => {
      const progress = document.querySelector("progress");
      const values = [];
      new MutationObserver(() => values.push(progress.value)).observe(progress, {
        attributes: true,
      });
      return values;
    });

    const text = "Everyone has the right to life. Каждый человек имеет право на жизнь.";
    await playground.type(text);
    const before = await playground.ids();
    await page.getByRole("slider").press("Home");
    await playground.settled();
    expect(await playground.ids()).toHaveLength(Buffer.byteLength(text));

    const { x, y, width, height } = await page.getByRole("slider").boundingBox();
    await page.mouse.move(x + 5, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 2, y + height / 2, { steps: 10 });
    await playground.settled();
    const vocabSize = await playground.size();
    const expected = await train(Object.values(SAMPLE), { vocabSize });
    expect(await playground.ids()).toEqual([...expected.encode(text)]);
    expect(expected.count(text)).toBeGreaterThan(before.length);
    await page.mouse.up();
    expect(await playground.download()).toEqual({
      "tokenizer.json": expected.toFiles()["tokenizer.json"],
    });
    expect(await bar.jsonValue()).toEqual([]);

    await page.getByRole("button", { name: "Use the sample" }).click();
    await page.waitForFunction((values) => values.at(-1) > 0.5, bar);
    const values = await bar.jsonValue();
    expect(values[0]).toBe(0);
    expect(values).toEqual(values.toSorted((a, b) => a - b));
  });

  test("saves what the command line does, from dropped or chosen files", async () => {
    const paths = pathsOf({
      "english.txt": `\ufeff${ENGLISH.replaceAll("\n", "\r\n")}`,
      "arabic.txt": `${declaration("arb")}\0`,
    });
    const folder = dirname(paths[0]);
    const playground = await openPlayground();
    const { page } = playground;
    const expectSameAs = async (inputsAndFlags: string) => {
      await runJson(folder, `train ${inputsAndFlags} -o out --no-checkpoint --threads 1`);
      expect(await playground.download()).toEqual({ "tokenizer.json": tokenizerText(folder) });
    };

    await playground.drop(paths);
    await playground.trainedOn("“english.txt” and “arabic.txt”");
    await playground.setSize(777);
    await expectSameAs("english.txt arabic.txt --vocab-size 777");

    await page.getByLabel("Pattern").selectOption("gpt2");
    const [chooser] = await Promise.all([
      page.waitForEvent("filechooser"),
      page.getByRole("button", { name: "Choose files" }).press("Enter"),
    ]);
    await chooser.setFiles(paths[0]);
    await playground.trainedOn("“english.txt”.");
    await playground.setSize(99_999);
    await expectSameAs("english.txt --pattern gpt2");
  });

  test("colours any text, and leaves it text", async () => {
    const name = "<img src=x onerror=alert(1)>.txt";
    const playground = await openPlayground(undefined, { viewport: { width: 390, height: 800 } });
    const { page } = playground;
    await playground.drop(pathsOf({ [name]: ENGLISH }));
    await playground.trainedOn(name);
    const tokenizer = await train([ENGLISH]);

    await playground.type("Everyone has the\t👩🏽‍🚀\n");
    expect(await playground.pieces()).toEqual(["Everyone", " has", " the", "\t", "👩🏽‍🚀", "\n"]);
    const paints = await page
      .locator("#pieces > span")
      .evaluateAll((spans) => spans.map((span) => getComputedStyle(span).background));
    for (const [i, paint] of paints.entries()) {
      expect(paint).toMatch(i === 4 ? /linear-gradient/ : /^rgb\(/);
      expect(paint).not.toBe(paints[i + 1]);
    }
    // The emoji's 15 bytes are 14 tokens: its joiner starts with the same two as the English "‐".
    expect(await page.locator("dd").allTextContents()).toEqual(["19", "33", "1.74"]);

    await page.locator("#pieces > span").nth(2).hover();
    const inspector = page.locator("#inspector");
    expect(await inspector.textContent()).toContain(`" the" is id ${tokenizer.encode(" the")}`);
    await page.mouse.move(0, 0);
    await page.getByRole("region", { name: "Tokens", exact: true }).press("ArrowRight");
    await page.keyboard.press("ArrowRight");
    expect(await inspector.textContent()).toMatch(/^"\\xf0" is id \d+: a single byte/);
    expect(await page.locator("#pieces .marked").textContent()).toBe("👩🏽‍🚀");

    const hostile = `</span><script>alert(1)</script><img src="x"> &lt; שלום ${"w".repeat(300)}`;
    await playground.type(`${hostile}\u202e\u001b`);
    expect((await playground.pieces()).join("")).toBe(`${hostile}\\u202e\\u001b`);
    expect(await playground.ids()).toEqual([...tokenizer.encode(`${hostile}\u202e\u001b`)]);
    expect(await page.locator("main :is(img, script)").count()).toBe(0);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);

    const long = ENGLISH.replaceAll("\n", " ").repeat(5);
    await playground.type(long);
    expect(await page.locator("#token-count").textContent()).toBe(
      formatCount(tokenizer.count(long)),
    );
    expect(await playground.ids()).toEqual([...tokenizer.encode(long).subarray(0, 1500)]);
    expect(await page.locator("#cut-short").textContent()).toContain("first 1,500 tokens");

    await playground.type("the  right");
    await page.getByLabel("Pattern").selectOption("whitespace");
    await page.locator("#ids .chip").nth(2).waitFor({ state: "detached" });
    expect(await playground.pieces()).toEqual(["the", "  ", "right"]);
  });

  test("keeps its tokenizer when a file is refused or training is cancelled", async () => {
    const [good, tiny, nested, ...bad] = pathsOf({
      "good.txt": ENGLISH,
      "tiny.txt": "abc",
      "books/inside.txt": ENGLISH,
      "rows.csv": "id,text",
      "packed.gz": gzipSync(ENGLISH),
      "wide.txt": Buffer.from(ENGLISH, "utf16le"),
      "latin.txt": Buffer.from("one\ntwo\ncafé\nfour", "latin1"),
      "chat.jsonl": '{"text": "a"}\n{"messages": []}',
    });
    const playground = await openPlayground();
    const { page } = playground;
    await playground.drop([good]);
    await playground.trainedOn("good.txt");
    const saved = await playground.download();

    for (const [path, problem] of [
      [bad[0], "“rows.csv” holds records"],
      [bad[4], "“chat.jsonl”, line 2 has no “text”"],
      [bad[1], "“packed.gz” is binary"],
      [bad[2], "“wide.txt” is binary or UTF-16"],
      [bad[3], "“latin.txt” is not UTF-8 at line 3. Save it as UTF-8."],
      [dirname(nested), "“books” is a folder. Drop the files inside it."],
    ]) {
      await playground.drop([tiny, path]);
      await page.getByRole("alert").getByText(problem).waitFor();
      expect(await page.getByRole("progressbar").isVisible()).toBe(false);
    }

    // A read that waits to be let go holds training open for as long as the test needs.
    const release = await page.workers()[0].evaluateHandle(() => {
      const { arrayBuffer } = Blob.prototype;
      const { promise, resolve } = Promise.withResolvers();
      Blob.prototype.arrayBuffer = function () {
        return promise.then(() => arrayBuffer.call(this));
      };
      return resolve;
    });
    await page.getByLabel("Pattern").selectOption("gpt2");
    await page.getByRole("progressbar", { name: "Counting words" }).waitFor();
    expect(await page.getByRole("alert").textContent()).toBe("");
    expect(await page.getByRole("button", { name: "Download" }).isDisabled()).toBe(true);
    await page.getByRole("button", { name: "Cancel" }).click();
    await page.getByRole("status").getByText("Cancelled").waitFor();
    await release.evaluate((resolve) => resolve());
    expect(await page.getByLabel("Pattern").inputValue()).toBe("o200k");
    expect(await playground.download()).toEqual(saved);

    await playground.drop([tiny]);
    await playground.trainedOn("tiny.txt");
    expect(await page.locator("#largest").textContent()).toContain("try more text");
    expect(await page.getByRole("slider").isDisabled()).toBe(true);
  });

  test("reads JSON Lines, leaves an empty file out, and shows superwords by keyboard on a phone", async () => {
    const texts = ENGLISH.split("\n").filter(Boolean);
    const lines = texts.map((text, id) => JSON.stringify({ id, text })).join("\r\n");
    const playground = await openPlayground(undefined, { viewport: { width: 390, height: 800 } });
    const { page } = playground;
    await playground.drop(pathsOf({ "a.jsonl": `\ufeff${lines}\n\n`, "empty.txt": "" }));
    await playground.trainedOn("Left out as empty: “empty.txt”");
    await playground.setSize(656);
    const plain = await train(texts, { vocabSize: 656 });
    expect((await playground.download())["tokenizer.json"]).toBe(plain.toFiles()["tokenizer.json"]);

    const sentence = "Everyone has the right to a name";
    await playground.type(sentence);
    await page.getByRole("checkbox").press("Space");
    await page.locator('#super-result[aria-busy="false"]').waitFor();
    const spanning = await train(texts, { vocabSize: 656, superwords: 80 });
    const pieces = await page.locator("#super-pieces > span").allTextContents();
    expect(pieces).toEqual([...spanning.encode(sentence)].map((id) => spanning.decode([id])));
    expect(pieces.length).toBeLessThan(plain.count(sentence));
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  });

  test("when served, neither the page nor its worker may contact even that server", async () => {
    const url = await serve();
    const { page, trainedOn } = await openPlayground(url);
    await trainedOn("Universal Declaration");
    expect(await page.getByRole("link", { name: "Docs" }).isVisible()).toBe(false);

    // The refusals are logged as errors.
    page.context().removeAllListeners("console");
    const attempt = (url: string) =>
      fetch(url, { mode: "no-cors" }).then(
        () => "sent",
        () => "refused",
      );
    expect(await page.evaluate(attempt, url)).toBe("refused");
    expect(await page.workers()[0].evaluate(attempt, url)).toBe("refused");
    expect((await fetch(url)).ok).toBe(true);
  });

  test("links back to the site that it is in", async () => {
    const site = scratchFolder({ "index.html": "" });
    cpSync(BUILT, join(site, "playground"), { recursive: true });
    const { page } = await openPlayground(pathToFileURL(join(site, "playground/index.html")).href);
    const link = page.getByRole("link", { name: "Docs" });
    // In a tab of its own, so that the tokenizer is still there afterwards.
    expect(await link.evaluate(({ href, target }) => [href, target])).toEqual([
      pathToFileURL(join(site, "index.html")).href,
      "_blank",
    ]);
  });
});
