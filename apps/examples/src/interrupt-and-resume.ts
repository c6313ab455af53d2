// Stops a run as it starts to learn, looks at what was saved, and resumes with the same call.
import { openCheckpoint } from "@pairmill/checkpoint";
import { trainCorpus } from "@pairmill/stream";
import { sampleFolder, scratchFolder } from "./sample/declarations.ts";

const inputs = [`${sampleFolder()}/[a-e]*.txt`];
const options = { vocabSize: 8000 };
const checkpoint = await openCheckpoint(scratchFolder());

// A real program would abort on SIGINT. A killed one loses only the work since the last save.
const controller = new AbortController();
try {
  await trainCorpus(inputs, {
    ...options,
    checkpoint,
    signal: controller.signal,
    onProgress(event) {
      if (event.type === "progress" && event.phase === "learn" && event.done > 0)
        controller.abort();
    },
  });
} catch (error) {
  if (error !== controller.signal.reason) throw error;
}

const soFar = await checkpoint.load(options);
console.log(`stopped with ${soFar?.vocabSize} of ${options.vocabSize} tokens`);
console.log(`saved ${(await checkpoint.ageSeconds())?.toFixed(2)}s ago`);
console.log("would gpt2 fit?", await checkpoint.fit({ ...options, pattern: "gpt2" }));

const { tokenizer, summary } = await trainCorpus(inputs, { ...options, checkpoint });
const text =
  summary.bytesReused === summary.bytes ? "all the text" : `${summary.bytesReused} bytes`;
console.log(`reused ${text} and ${summary.mergesReused} merges`);

const undisturbed = await trainCorpus(inputs, options);
console.log(
  "same as an undisturbed run:",
  JSON.stringify(tokenizer) === JSON.stringify(undisturbed.tokenizer),
);
