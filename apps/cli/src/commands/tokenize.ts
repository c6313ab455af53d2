import type { ChooseOptions, ReadOptions, TokenizeOptions } from "@pairmill/stream";
import { CHOOSING } from "../flags/choosing.ts";
import type { FlagGroup } from "../flags/flag.ts";
import { outputFlag } from "../flags/output.ts";
import { CORPUS_OPERAND, READING } from "../flags/reading.ts";
import { REPORTING } from "../flags/reporting.ts";
import { RUNNING, type RunningOptions } from "../flags/running.ts";
import {
  ALLOW_SPECIAL,
  BARE_TIKTOKEN,
  type BareTiktokenOptions,
  TOKENIZER_OPERAND,
} from "../flags/tokenizer.ts";
import { choice, text } from "../flags/values.ts";
import { amountOf } from "../output/amounts.ts";
import { showPath } from "../output/text.ts";
import type { Command } from "./command.ts";

type Output = TokenizeOptions & { output: string };
type Options = Output & ReadOptions & ChooseOptions & BareTiktokenOptions & RunningOptions;

const OUTPUT: FlagGroup<Output> = {
  title: "Output",
  flags: {
    output: outputFlag("FILE", "NAME.bin for raw little-endian ids, or NAME.npy for numpy"),
    appendEos: { name: "--append-eos", help: "put the end-of-sequence id after each document" },
    eosToken: {
      name: "--eos-token",
      value: text("TOKEN"),
      help: "the token that --append-eos appends",
      default: "the tokenizer's own",
    },
    dtype: {
      name: "--dtype",
      value: choice("TYPE", ["uint8", "uint16", "uint32"]),
      help: "the width of an id",
      default: "the narrowest that holds the vocabulary",
    },
    allowSpecial: ALLOW_SPECIAL,
  },
};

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
    const tokenizer = await loadTokenizer(path, { pattern, regex });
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
