// What `npm start` runs: trains on a real multilingual text, and shows the tokenizer at work.
import { formatBytes, formatCount } from "@pairmill/core";
import { trainCorpus } from "@pairmill/stream";
import { LANGUAGES, sampleFolder } from "./sample/declarations.ts";

const SENTENCES = [
  "All human beings are born free and equal in dignity and rights.",
  "Все люди рождаются свободными и равными в своем достоинстве и правах.",
  "人人生而自由，在尊严和权利上一律平等。",
];

console.log(
  `Training on the Universal Declaration of Human Rights in ${LANGUAGES.length} translations`,
);
const { tokenizer, summary } = await trainCorpus([sampleFolder()], { vocabSize: 32768 });
console.log(
  `Learned ${formatCount(tokenizer.vocabSize)} tokens from ${formatBytes(summary.bytes)}` +
    ` in ${summary.seconds.toFixed(1)}s`,
);

for (const sentence of SENTENCES) {
  const ids = tokenizer.encode(sentence);
  // A token may end inside a character, which then shows in the next piece.
  const decoder = tokenizer.createDecoder();
  console.log(`\n${Array.from(ids, (id) => decoder.push(id)).join("|")}`);
  console.log(`${ids.length} tokens: ${ids.join(" ")}`);
}

console.log("\nTrain on your own files: node apps/cli/dist/pairmill.js train FOLDER -o out");
