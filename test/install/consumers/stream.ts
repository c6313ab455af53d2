import { loadTokenizer, saveTokenizer, trainCorpus } from "@pairmill/stream";

let workers = 0;
process.on("worker", () => workers++);

const trained = await trainCorpus(["corpus"], { vocabSize: 1000, threads: 2 });
await saveTokenizer(trained.tokenizer, "out");
const tokenizer = await loadTokenizer("out");

const error = await trainCorpus(["a.jsonl.zst"]).catch(({ code, hint }) => ({ code, hint }));
console.log(JSON.stringify({ tokenizer, workers, error }));
