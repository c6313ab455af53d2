// Trains through a BullMQ pool: node queue-pool.js redis://127.0.0.1:6379
import { openCheckpoint } from "@pairmill/checkpoint";
import { queueCluster, runWorker } from "@pairmill/distributed/bullmq";
import { trainCorpus } from "@pairmill/stream";
import { sampleFolder, scratchFolder } from "./sample/declarations.ts";

const [url = "redis://127.0.0.1:6379"] = process.argv.slice(2);
const corpus = sampleFolder();
const inputs = [`${corpus}/[a-e]*.txt`];
const options = { vocabSize: 2000 };
const checkpoint = await openCheckpoint(scratchFolder());

// A real pool runs this, or `pairmill worker`, on each of its machines.
const leaving = new AbortController();
const worker = runWorker(url, {
  roots: [corpus, checkpoint.location],
  signal: leaving.signal,
});

const training = trainCorpus(inputs, { ...options, checkpoint, cluster: queueCluster(url) });
const [{ tokenizer, summary }] = await Promise.all([
  training.finally(() => leaving.abort()),
  worker,
]);
console.log(`the pool counted ${summary.documents} documents`);

const alone = await trainCorpus(inputs, options);
console.log(
  "same as on one machine:",
  JSON.stringify(tokenizer) === JSON.stringify(alone.tokenizer),
);
