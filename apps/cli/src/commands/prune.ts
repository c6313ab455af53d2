import { formatCount } from "@pairmill/core";
import type { PruneOptions } from "@pairmill/stream";
import { PRUNE_OPTIONS } from "@pairmill/stream/options";
import { flagGroup } from "../flags/flag.ts";
import {
  BARE_TIKTOKEN,
  type BareTiktokenOptions,
  CHOOSING,
  ON_CORPUS,
  outputOption,
  READING,
  REPORTING,
  RUNNING,
} from "../flags/groups.ts";
import { TOKENIZER_OPERAND } from "../flags/operands.ts";
import { showPath } from "../output/text.ts";
import { warnIfReplaced } from "../replaced-source.ts";
import type { Command } from "./command.ts";

type Options = PruneOptions & BareTiktokenOptions & { on: string[]; output: string };

export const prune: Command<Options> = {
  name: "prune",
  summary: "Shrink a tokenizer to the tokens that a corpus needs most",
  details:
    "The alphabet, the added tokens and the chat template stay. kept_tokens.json has the old id of each new one, for slicing a model's embeddings.",
  operands: TOKENIZER_OPERAND,
  groups: [
    flagGroup("Pruning", {
      on: ON_CORPUS,
      output: outputOption("DIR", "the folder for the tokenizer and kept_tokens.json"),
      ...PRUNE_OPTIONS,
    }),
    READING,
    CHOOSING,
    BARE_TIKTOKEN,
    RUNNING,
    REPORTING,
  ],
  examples: [
    ["Keep what one text needs", "pairmill prune out --on story.txt --vocab-size 300 -o pruned"],
  ],
  isLong: true,

  async run([path], { on, output, pattern, regex, ...options }, { reporter, signal }) {
    const stream = await import("@pairmill/stream");
    const onProgress = reporter.event;
    const exclude = [path, ...(await stream.checkTokenizerOutput(output))];
    const whole = await stream.loadTokenizer(path, {
      pattern,
      regex,
      memory: options.memory,
      onProgress,
    });
    warnIfReplaced(path, output, reporter);
    const { tokenizer, oldIds, summary } = await stream.prune(whole, on, {
      ...options,
      exclude,
      signal,
      onProgress,
    });
    const files = await stream.saveTokenizer(tokenizer, output, { oldIds, onProgress });
    const { vocabSize } = tokenizer;
    reporter.summarize({ ...summary, vocabSize, files }, [
      `Wrote ${showPath(files[0])}: ${formatCount(vocabSize)} of ${formatCount(whole.vocabSize)} tokens`,
      `Wrote ${showPath(files[2])}: the old id of each`,
    ]);
  },
};
