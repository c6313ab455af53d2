import { earlyWarning, estimate } from "@pairmill/estimate";
import { trainCorpus } from "@pairmill/stream";

const warned = new AbortController();
const warning = await trainCorpus(["rare.txt"], {
  threads: 1,
  memory: 200e6,
  guard: earlyWarning,
  signal: warned.signal,
  onProgress(event) {
    if (event.type === "warning") warned.abort(event.message);
  },
}).catch(String);

const { distinctWords } = await estimate(["rare.txt"], { probeSize: 2e6 });
console.log(JSON.stringify({ distinctWords, warning }));
