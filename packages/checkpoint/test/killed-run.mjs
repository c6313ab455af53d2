// Trains with the options in its argument, and kills itself a moment into pass `killAt`.
import { saveTokenizer, trainCorpus } from "@pairmill/stream";
import { openCheckpoint } from "../dist/index.js";

const { killAt, inUseBytes, ...options } = JSON.parse(process.argv[2]);
// The budget then forces the same passes on any machine.
process.memoryUsage.rss = () => inUseBytes;

const { tokenizer, summary } = await trainCorpus(["a.txt"], {
  ...options,
  tempDir: "tmp",
  checkpoint: await openCheckpoint("run"),
  onProgress({ pass }) {
    if (pass?.number === killAt) setTimeout(() => process.kill(process.pid, "SIGKILL"), 20);
  },
});
await saveTokenizer(tokenizer, "out");
console.log(JSON.stringify(summary));
