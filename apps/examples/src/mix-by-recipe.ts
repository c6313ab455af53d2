// Runs recipes/languages-and-code.yaml, and then again with other shares, which reads no text.
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { openCheckpoint } from "@pairmill/checkpoint";
import { runRecipe } from "@pairmill/stream";
import { declaration, scratchFolder } from "./sample/declarations.ts";

const folder = process.argv[2] ?? scratchFolder();
const corpus = join(folder, "corpus");
const linesOf = (language: string): string[] => declaration(language).trim().split("\n");
const records = linesOf("rus").map((text) =>
  JSON.stringify({ text, meta: { length: text.length } }),
);
const rows = linesOf("cmn_hans").map((text, index) => `${index},"${text.replaceAll('"', '""')}"`);
mkdirSync(corpus, { recursive: true });
writeFileSync(join(corpus, "english.txt"), linesOf("eng").join("\n\n"));
writeFileSync(join(corpus, "russian.jsonl.gz"), gzipSync(records.join("\n")));
writeFileSync(join(corpus, "chinese.csv"), ["id,body", ...rows].join("\n"));
cpSync(new URL("../../../packages/core/src/learn", import.meta.url), join(corpus, "code"), {
  recursive: true,
});

const recipe = readFileSync(new URL("../recipes/languages-and-code.yaml", import.meta.url), "utf8");
const path = join(folder, "recipe.yaml");
const checkpoint = await openCheckpoint(join(folder, ".pairmill"));
for (const text of [recipe.replace("some-code: 0.3", "some-code: 0.1"), recipe]) {
  writeFileSync(path, text);
  const { results, failures, summary } = await runRecipe(path, {
    checkpoint,
    onProgress(event) {
      if (event.type === "note" && event.node === "all") console.log(event.message);
    },
  });
  for (const error of Object.values(failures)) throw error;
  const sizes = Object.values(results).map(({ tokenizer }) => tokenizer?.vocabSize);
  console.log(
    `read ${summary.bytes - summary.bytesReused} bytes, trained ${sizes.join(" and ")} tokens`,
  );
}
