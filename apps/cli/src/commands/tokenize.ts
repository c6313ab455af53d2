import type { ChooseOptions, ReadOptions, TokenizeOptions } from "@pairmill/stream";
import { TOKENIZE_OPTIONS } from "@pairmill/stream/options";
import { flagGroup } from "../flags/flag.ts";
import {
  BARE_TIKTOKEN,
  type BareTiktokenOptions,
  CHOOSING,
  outputOption,
  READING,
  REPORTING,
  RUNNING,
  type RunningOptions,
} from "../flags/groups.ts";
import { CORPUS_OPERAND, TOKENIZER_OPERAND } from "../flags/operands.ts";
import { amountOf } from "../output/amounts.ts";
import { showPath } from "../output/text.ts";
import type { Command } from "./command.ts";

type Output = TokenizeOptions & { output: string };
type Options = Output & ReadOptions & ChooseOptions & BareTiktokenOptions & RunningOptions;

const OUTPUT = flagGroup("Output", {
  output: outputOption("FILE", "NAME.bin for raw little-endian ids, or NAME.npy for numpy"),
  ...TOKENIZE_OPTIONS,
});

export const tokenize: Command<Options> = {
  name: "tokenize",
  summary: "Turn a corpus into a file of ids",
  details:
    "The ids are in input order. Document offsets and a JSON description are written beside them.",
  operands: { ...TOKENIZER_OPERAND, ...CORPUS_OPERAND },
  groups: [OUTPUT, READING, CHOOSING, BARE_TIKTOKEN, RUNNING, REPORTING],
  examples: [
    ["Make a file of ids that numpy can map", "pairmill tokenize out corpus -o train.npy"],
    [
      "End each line with the end-of-sequence id",
      "pairmill tokenize out corpus --documents lines --append-eos -o train.bin",
    ],
  ],
  isLong: true,

  async run([path, ...inputs], { output, pattern, regex, ...options }, { reporter, signal }) {
    const { loadTokenizer, tokenizeCorpus } = await import("@pairmill/stream");
    const tokenizer = await loadTokenizer(path, { pattern, regex, onProgress: reporter.event });
    const onProgress = reporter.event;
    const summary = await tokenizeCorpus(tokenizer, inputs, output, {
      ...options,
      signal,
      onProgress,
    });
    const { files, tokens, dtype } = summary;
    reporter.summarize(summary, [
      `Wrote ${showPath(files.ids)}: ${amountOf(tokens, "id")} as ${dtype}`,
      `Wrote ${showPath(files.offsets)} and ${showPath(files.description)}`,
    ]);
  },
};
