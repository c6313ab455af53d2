// Trains on files, streamed on every core, then saves the tokenizer and loads it again.
import { loadTokenizer, saveTokenizer, trainCorpus } from "@pairmill/stream";
import { sampleFolder, scratchFolder } from "./sample/declarations.ts";

const { tokenizer, summary } = await trainCorpus([`${sampleFolder()}/e*.txt`], {
  vocabSize: 4000,
  documents: "lines",
  onProgress(event) {
    if (event.type === "finished") console.log(`${event.phase}: ${event.seconds.toFixed(2)}s`);
    if (event.type === "warning") console.warn(event.message);
  },
});
console.log(`${summary.documents} documents, ${summary.distinctWords} distinct words`);

const output = scratchFolder();
await saveTokenizer(tokenizer, output);
const loaded = await loadTokenizer(output);
console.log(`loaded ${loaded.vocabSize} tokens`);
