import type { ChooseOptions, ReadOptions, TokenizeOptions, TokenSet } from "@pairmill/stream";
import { TOKENIZE_OPTIONS } from "@pairmill/stream/options";
import { isRank } from "../cluster.ts";
import { flagGroup } from "../flags/flag.ts";
import {
  BARE_TIKTOKEN,
  type BareTiktokenOptions,
  CHOOSING,
  type ClusterOptions,
  outputOption,
  RANKS,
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
type Options = Output &
  ReadOptions &
  ChooseOptions &
  BareTiktokenOptions &
  RunningOptions &
  ClusterOptions;

const OUTPUT = flagGroup("Output", {
  output: outputOption(
    "FILE",
    "NAME.bin for raw little-endian ids, NAME.npy for numpy, or NAME.ds for datatrove",
  ),
  ...TOKENIZE_OPTIONS,
});

export const tokenize: Command<Options> = {
  name: "tokenize",
  summary: "Turn a corpus into a file of ids",
  details:
    "The ids are in input order. An index of the documents and a JSON description are written beside them.",
  operands: { ...TOKENIZER_OPERAND, ...CORPUS_OPERAND },
  groups: [OUTPUT, READING, CHOOSING, BARE_TIKTOKEN, RUNNING, RANKS, REPORTING],
  examples: [
    ["Make a file of ids that numpy can map", "pairmill tokenize out corpus -o train.npy"],
    [
      "End each line with the end-of-sequence id",
      "pairmill tokenize out corpus --documents lines --append-eos -o train.bin",
    ],
    [
      "Write Megatron's files, a billion ids each, resumably",
      "pairmill tokenize out corpus --layout megatron --file-tokens 1e9 --append-eos -o train.bin",
    ],
  ],
  isLong: true,

  async run([path, ...inputs], { output, pattern, regex, ...options }, { reporter, signal }) {
    const { loadTokenizer, tokenizeCorpus } = await import("@pairmill/stream");
    const tokenizer = await loadTokenizer(path, {
      pattern,
      regex,
      memory: options.memory,
      onProgress: reporter.event,
    });
    const place = isRank(options) && (await import("@pairmill/distributed")).identifyRank(options);
    const onProgress = reporter.event;
    const summary = await tokenizeCorpus(tokenizer, inputs, output, {
      ...options,
      ...place,
      signal,
      onProgress,
    });
    const isNumbered = Boolean(place) || options.fileTokens !== undefined;
    const sets = summary.holdout ? [summary, summary.holdout] : [summary];
    reporter.summarize(
      summary,
      sets.flatMap((set) => linesOf(set, summary.dtype, isNumbered)),
    );
  },
};

function linesOf(
  { files, idFiles, tokens }: TokenSet,
  dtype: string,
  isNumbered: boolean,
): string[] {
  const ids = `${amountOf(tokens, "id")} as ${dtype}`;
  if (isNumbered) {
    const first = idFiles.length > 0 ? `, from ${showPath(files.ids)}` : "";
    return [`Wrote ${amountOf(idFiles.length, "file")}${first}: ${ids}`];
  }
  const others = [files.offsets, files.description].filter(Boolean).map(showPath);
  return [`Wrote ${showPath(files.ids)}: ${ids}`, `Wrote ${others.join(" and ")}`];
}
