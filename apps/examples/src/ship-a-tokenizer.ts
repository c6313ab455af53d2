// Runs recipes/production.yaml on a small corpus.
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { runRecipe } from "@pairmill/stream";
import { declaration, scratchFolder } from "./sample/declarations.ts";

const folder = process.argv[2] ?? scratchFolder();
const linesOf = (language: string): string[] => declaration(language).trim().split("\n");
const corpus = {
  english: linesOf("eng").map((text) => ({ text })),
  others: ["fra", "rus", "hin", "cmn_hans"].flatMap(linesOf).map((text) => ({ text })),
  chats: linesOf("spa").map((content, index) => ({
    messages: [
      { role: "user", content: `What does line ${index + 1} say?` },
      { role: "assistant", content: `<think>It is in Spanish.</think>${content}` },
    ],
  })),
};
mkdirSync(join(folder, "corpus"), { recursive: true });
for (const [name, records] of Object.entries(corpus)) {
  const lines = records.map((record) => `${JSON.stringify(record)}\n`);
  writeFileSync(join(folder, "corpus", `${name}.jsonl`), lines.join(""));
}
for (const name of ["production.yaml", "chat.jinja"]) {
  cpSync(new URL(`../recipes/${name}`, import.meta.url), join(folder, name));
}

const { results, failures } = await runRecipe(join(folder, "production.yaml"), {
  onProgress(event) {
    if (event.type === "warning") console.error(event.message);
  },
});
for (const error of Object.values(failures)) throw error;
for (const [id, { outputs }] of Object.entries(results)) {
  console.log(`${id}: ${outputs.map((file) => relative(folder, file)).join(", ")}`);
}
