import {
  type FinishOptions,
  formatCount,
  type LearnOptions,
  type WordOptions,
} from "@pairmill/core";
import type { ChooseOptions, ReadOptions } from "@pairmill/stream";
import { checkpointFor, checkpointSummary } from "../checkpoint.ts";
import { clusterFor, NON_LEADER_SUMMARY } from "../cluster.ts";
import { flagGroup } from "../flags/flag.ts";
import {
  CHOOSING,
  COUNTING,
  type CountingOptions,
  EXTENDING,
  type ExtendingOptions,
  FINISHING,
  LEARNING,
  outputOption,
  READING,
  REPORTING,
  WORDS,
} from "../flags/groups.ts";
import { refuseNonCorpus } from "../non-corpus.ts";
import { amountOf } from "../output/amounts.ts";
import { showPath } from "../output/text.ts";
import { warnIfReplaced } from "../replaced-source.ts";
import { loadTrainingFiles, trainingPaths } from "../training-files.ts";
import type { Command } from "./command.ts";

type Options = ReadOptions &
  ChooseOptions &
  WordOptions &
  LearnOptions &
  ExtendingOptions &
  FinishOptions &
  CountingOptions & { output: string };

export const train: Command<Options> = {
  name: "train",
  summary: "Train a tokenizer",
  details:
    "The same corpus and settings always give the same tokenizer.json, byte for byte. If it is stopped, the same command resumes.",
  operands: {
    "<INPUT...>": "files, folders, globs, URLs, or - for stdin; a corpus, or counts files",
  },
  common: ["output", "vocabSize", "eosToken", "specials", "pattern", "field", "memory"],
  groups: [
    flagGroup("Output", {
      output: outputOption("DIR", "the folder for tokenizer.json and tokenizer_config.json"),
    }),
    READING,
    CHOOSING,
    WORDS,
    LEARNING,
    EXTENDING,
    FINISHING,
    ...COUNTING,
    REPORTING,
  ],
  examples: [
    ["Train on every file in a folder", "pairmill train corpus -o out"],
    [
      "Choose the size and a special token",
      "pairmill train 'corpus/**/*.txt' --vocab-size 65536 --eos-token '<|endoftext|>' -o out",
    ],
    [
      "Split and read as Hugging Face's ByteLevel trainer does",
      "pairmill train corpus --pattern gpt2 --documents lines -o out",
    ],
    [
      "Add tokens to a tokenizer, keeping its ids",
      "pairmill train corpus --base out --add 1000 -o larger",
    ],
    [
      "Learn a new vocabulary with another tokenizer's pipeline and added tokens",
      "pairmill train corpus --like out -o retrained",
    ],
    [
      "Finish it for a language model",
      "pairmill train corpus --bos-token '<s>' --add-bos --added '<think>' --reserved 64 -o out",
    ],
    [
      "Learn SentencePiece's pieces, with Llama 2's settings",
      "pairmill train corpus --sentencepiece --documents lines --vocab-size 32000 -o pieces",
    ],
    ["Train on another program's output", "cat corpus/*.txt | pairmill train - -o out"],
    [
      "Count on every node of a Slurm job",
      "srun --wait=0 pairmill train corpus --distributed --checkpoint run -o out",
    ],
  ],
  isLong: true,

  async run(inputs, { output, ...options }, { reporter, signal }) {
    await refuseNonCorpus(inputs, options);
    const { checkTokenizerOutput, saveTokenizer, trainCorpus } = await import("@pairmill/stream");
    const { earlyWarning } = await import("@pairmill/estimate");
    const cluster = await clusterFor(options);
    const exclude = await checkTokenizerOutput(output);
    const files = await loadTrainingFiles(options);
    const { base } = files;
    if (options.base !== undefined) warnIfReplaced(options.base, output, reporter);
    exclude.push(...trainingPaths(options));
    const checkpoint = await checkpointFor(options, reporter);
    const onProgress = reporter.event;
    const { tokenizer, summary } = await trainCorpus(inputs, {
      ...options,
      ...files,
      checkpoint,
      cluster,
      exclude,
      guard: earlyWarning,
      signal,
      onProgress,
    });
    if (!tokenizer) return reporter.summarize(summary, [NON_LEADER_SUMMARY]);

    const startMs = performance.now();
    const written = await saveTokenizer(tokenizer, output, { base, onProgress });
    const [file, , newTokens] = written;
    const tokenizerFiles = [file, ...written.filter((name) => name.endsWith(".model"))];
    const write = (summary.phases.write ?? 0) + (performance.now() - startMs) / 1000;
    const { vocabSize } = tokenizer;
    const { lines, ...saved } = await checkpointSummary(checkpoint);
    reporter.summarize({ ...summary, phases: { ...summary.phases, write }, vocabSize, ...saved }, [
      `Wrote ${tokenizerFiles.map(showPath).join(" and ")}: ${formatCount(vocabSize)} tokens`,
      ...(base
        ? [
            `Wrote ${showPath(newTokens)}: the old ids of ${amountOf(vocabSize - base.vocabSize, "new token")}`,
          ]
        : []),
      ...lines,
    ]);
  },
};
