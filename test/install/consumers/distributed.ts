import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { partitionCorpus, rankShare } from "@pairmill/distributed";
import { runWorker } from "@pairmill/distributed/bullmq";
import { countCorpus, trainCorpus } from "@pairmill/stream";

const { parts } = await partitionCorpus(["corpus"], "parts", { parts: 2 });
for (const rank of [0, 1]) {
  await countCorpus(["parts"], `${rank}.counts`, { cluster: rankShare({ rank, worldSize: 2 }) });
}
const { tokenizer } = await trainCorpus(["0.counts", "1.counts"], { vocabSize: 1000 });

const server = createServer().listen(0, "127.0.0.1").unref();
await once(server, "listening");
const url = `redis://127.0.0.1:${(server.address() as AddressInfo).port}`;
const error = await runWorker(url).catch(({ code, hint }) => ({ code, hint }));
console.log(JSON.stringify({ tokenizer, parts: parts.length, error }));
