// What a bundler makes of the built @pairmill/core, in an application for browsers.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { train } from "@pairmill/core";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { wasmBase64 as encoderKernel } from "../../../../packages/core/src/kernel/generated/encoder.ts";
import { scratchFolder } from "../../../cli/test/pairmill.ts";
import { declaration } from "../../src/sample/declarations.ts";
import { CHROMIUM, openPage } from "./chromium.ts";

const TEXTS = ["eng", "hin", "cmn_hans"].map(declaration);
const SENTENCE = "Everyone has the right, हर एक, 人人 🦦";

/** For this platform esbuild has no shims: importing a module of Node's is an error. */
async function bundle(exports: string, { fromSource = false } = {}) {
  const { outputFiles, metafile, warnings } = await build({
    stdin: {
      contents: `export ${exports} from "@pairmill/core";`,
      resolveDir: import.meta.dirname,
    },
    bundle: true,
    platform: "browser",
    conditions: fromSource ? ["pairmill-source"] : [],
    globalName: "pairmill",
    metafile: true,
    write: false,
  });
  expect(warnings).toEqual([]);
  const [{ inputs, imports }] = Object.values(metafile.outputs);
  expect(imports).toEqual([]);
  const files = Object.keys(inputs).filter((path) => inputs[path].bytesInOutput > 0);
  return { code: outputFiles[0].text, files };
}

/** Every WebAssembly module starts with `\0asm`. */
const kernelsIn = (code: string) => code.match(/AGFzbQ[\w+/=]+/g);

async function pageWith(exports: string) {
  const folder = scratchFolder({
    "index.html": '<!doctype html><meta charset="utf-8"><script src="app.js"></script>',
    "app.js": (await bundle(exports)).code,
  });
  return openPage(pathToFileURL(join(folder, "index.html")).href);
}

test("the whole of core bundles from its dist, and uses none of Node's globals", async () => {
  const { code, files } = await bundle("*");
  expect(files.some((path) => path.includes("core/dist/"))).toBe(true);
  expect(code).not.toMatch(/\b(process\.|Buffer\.|require\(|__dirname)/);
  expect(kernelsIn(code).length).toBeGreaterThan(1);
});

test("an application that only encodes does not carry the trainer", async () => {
  const { code } = await bundle("{ Tokenizer }");
  expect(kernelsIn(code)).toEqual([encoderKernel]);

  // The dist has lost its files' names, so the sources say which names are the trainer's.
  const TRAINER = /core\/src\/(train\.ts|learn\/|counts\/)/;
  const whole = await bundle("*", { fromSource: true });
  const trainerNames = whole.code
    .split(/^ {2}\/\/ (?=\S+\.[jt]s$)/m)
    .filter((file) => TRAINER.test(file.slice(0, file.indexOf("\n"))))
    .flatMap(definitionsIn);
  expect(trainerNames).toEqual(expect.arrayContaining(["train", "Learner", "WordCounter"]));
  expect(definitionsIn(code).filter((name) => trainerNames.includes(name))).toEqual([]);
});

/** The functions and classes at the top level of a bundle. */
function definitionsIn(code: string) {
  const definition = /^ {2}(?:(?:async )?function\*? (\w+)|var (\w+) = class\b)/gm;
  return Array.from(code.matchAll(definition), (match) => match[1] ?? match[2]);
}

// Chromium limits the size of the kernels that its main thread may compile synchronously.
test.skipIf(!CHROMIUM)("that application encodes on Chromium's main thread", async () => {
  const tokenizer = await train(TEXTS, { vocabSize: 1000 });
  const page = await pageWith("{ Tokenizer }");
  const result = await page.evaluate(
    ([json, text]) => {
      const loaded = pairmill.Tokenizer.fromJSON(json);
      const ids = loaded.encode(text);
      return { ids: [...ids], text: loaded.decode(ids) };
    },
    [JSON.stringify(tokenizer), SENTENCE],
  );
  expect(result).toEqual({ ids: [...tokenizer.encode(SENTENCE)], text: SENTENCE });
});

test.skipIf(!CHROMIUM)("training on Chromium's main thread gives Node's files", async () => {
  const page = await pageWith("{ train }");
  for (const words of [{}, { regex: " ?\\p{L}+|\\d", normalize: "nfkc" as const }]) {
    const options = { vocabSize: 1000, ...words };
    const files = await page.evaluate(
      async ([texts, options]) => (await pairmill.train(texts, options)).toFiles(),
      [TEXTS, options],
    );
    expect(files).toEqual((await train(TEXTS, options)).toFiles());
  }
});
