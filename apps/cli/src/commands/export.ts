import { formatCount } from "@pairmill/core";
import type { ExportFormat } from "@pairmill/stream";
import { EXPORT_OPTIONS } from "@pairmill/stream/options";
import { flagGroup } from "../flags/flag.ts";
import {
  BARE_TIKTOKEN,
  type BareTiktokenOptions,
  outputOption,
  REPORTING,
} from "../flags/groups.ts";
import { TOKENIZER_OPERAND } from "../flags/operands.ts";
import { showPath } from "../output/text.ts";
import type { Command } from "./command.ts";

type Options = BareTiktokenOptions & {
  format: ExportFormat;
  output: string;
  vocabSize?: number;
  inexact?: boolean;
};

export const exportCommand: Command<Options> = {
  name: "export",
  summary: "Convert a tokenizer, or cut it down",
  details: "A format that would change some ids is refused, with the reason.",
  operands: TOKENIZER_OPERAND,
  groups: [
    flagGroup("Output", {
      ...EXPORT_OPTIONS,
      output: outputOption(
        "PATH",
        "a folder, or for tiktoken NAME.tiktoken, or for sentencepiece and gguf the file",
      ),
    }),
    BARE_TIKTOKEN,
    REPORTING,
  ],
  examples: [
    ["Write ranks for tiktoken", "pairmill export out --to tiktoken -o ranks"],
    ["Make a smaller tokenizer", "pairmill export out --to hf --vocab-size 300 -o small"],
  ],

  async run([path], { format, output, vocabSize, inexact, ...tiktoken }, { reporter }) {
    const { loadTokenizer, saveTokenizer } = await import("@pairmill/stream");
    const whole = await loadTokenizer(path, { ...tiktoken, onProgress: reporter.event });
    const tokenizer = vocabSize === undefined ? whole : whole.truncate(vocabSize);
    const files = await saveTokenizer(tokenizer, output, {
      format,
      inexact,
      onProgress: reporter.event,
    });
    const wrote = `Wrote ${files.map(showPath).join(", ")}: ${formatCount(tokenizer.vocabSize)} tokens`;
    const result = { format, vocabSize: tokenizer.vocabSize, files };
    reporter.result(result, reporter.isQuiet ? [] : [wrote]);
  },
};
