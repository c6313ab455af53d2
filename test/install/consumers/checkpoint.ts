import { openCheckpoint } from "@pairmill/checkpoint";
import { trainCorpus } from "@pairmill/stream";

const options = { vocabSize: 1000, checkpoint: await openCheckpoint("run") };
const runs = [await trainCorpus(["corpus"], options), await trainCorpus(["corpus"], options)];
const reused = runs.map(({ summary }) => summary.bytesReused / summary.bytes);
console.log(JSON.stringify({ tokenizer: runs[1].tokenizer, reused }));
