import { formatCount, type TokenizerFormat } from "@pairmill/core";
import { outputFlag } from "../flags/output.ts";
import { JSON_ONLY } from "../flags/reporting.ts";
import { BARE_TIKTOKEN, type BareTiktokenOptions, TOKENIZER_OPERAND } from "../flags/tokenizer.ts";
import { choice, number } from "../flags/values.ts";
import { showPath } from "../output/text.ts";
import type { Command } from "./command.ts";

type Options = BareTiktokenOptions & {
  format: TokenizerFormat;
  output: string;
  vocabSize?: number;
};

export const exportCommand: Command<Options> = {
  name: "export",
  summary: "Convert a tokenizer, or cut it down",
  details: "A format that would change some ids is refused, with the reason.",
  operands: TOKENIZER_OPERAND,
  groups: [
    {
      title: "Output",
      flags: {
        format: {
          name: "--to",
          value: choice("FORMAT", ["hf", "tiktoken", "gpt2"]),
          isRequired: true,
          help: "the format to write",
        },
        output: outputFlag("PATH", "a folder, or for tiktoken NAME.tiktoken"),
        vocabSize: {
          name: "--vocab-size",
          value: number("N"),
          help: "keep this many tokens, exactly as if training had stopped there",
        },
      },
    },
    BARE_TIKTOKEN,
    JSON_ONLY,
  ],
  examples: [
    ["Write ranks for tiktoken", "pairmill export out --to tiktoken -o ranks"],
    ["Make a smaller tokenizer", "pairmill export out --to hf --vocab-size 300 -o small"],
  ],

  async run([path], { format, output, vocabSize, ...tiktoken }, { reporter }) {
    const { loadTokenizer, saveTokenizer } = await import("@pairmill/stream");
    const whole = await loadTokenizer(path, tiktoken);
    const tokenizer = vocabSize === undefined ? whole : whole.truncate(vocabSize);
    const files = await saveTokenizer(tokenizer, output, { format });
    reporter.result({ format, vocabSize: tokenizer.vocabSize, files }, [
      `Wrote ${files.map(showPath).join(", ")}: ${formatCount(tokenizer.vocabSize)} tokens`,
    ]);
  },
};
