// Finds the weights under which the costliest of four languages is cheapest.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type RecipeNode, runRecipe } from "@pairmill/stream";
import { declaration, scratchFolder } from "./sample/declarations.ts";

const folder = scratchFolder();
// English stands for the language that has far more text than the others.
const copies = { eng: 20, fin: 1, rus: 1, ell_monotonic: 1 };
const sources: RecipeNode[] = [];
const translations: Record<string, string> = {};
for (const [id, count] of Object.entries(copies)) {
  // The last lines, which are the same articles in every language, are kept out of training.
  const lines = declaration(id).split(/(?<=\n)/);
  const [paths, translation] = [join(folder, `${id}.txt`), join(folder, `${id}.dev.txt`)];
  writeFileSync(paths, lines.slice(0, -15).join("").repeat(count));
  writeFileSync(translation, lines.slice(-15).join(""));
  sources.push({ id, op: "source", paths });
  translations[id] = translation;
}

const { results, failures } = await runRecipe({
  nodes: [
    ...sources,
    { id: "all", op: "mix", inputs: Object.keys(copies), balance: translations },
    { id: "fair", op: "train", inputs: "all", vocabSize: 1000 },
  ],
});
const balance = results.fair?.summary.balance;
if (!balance) throw failures.fair;
for (const [id, weight] of Object.entries(balance.weights)) {
  console.log(
    `${id} × ${weight}: ${balance.tokensBefore[id]} tokens, now ${balance.tokensAfter[id]}`,
  );
}
const worst = (tokens: Record<string, number>): number => Math.max(...Object.values(tokens));
const saved = 1 - worst(balance.tokensAfter) / worst(balance.tokensBefore);
console.log(`the costliest language needs ${Math.round(100 * saved)}% fewer tokens`);
