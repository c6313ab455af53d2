import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { PairmillError } from "@pairmill/core";
import type { EvaluateOptions, LocalRunOptions } from "@pairmill/stream";
import { EVALUATE_OPTIONS, option } from "@pairmill/stream/options";
import { flagGroup } from "../flags/flag.ts";
import {
  BARE_TIKTOKEN,
  type BareTiktokenOptions,
  CHOOSING,
  READING,
  REPORTING,
  RUNNING,
  type RunningOptions,
} from "../flags/groups.ts";
import { TOKENIZER_OPERAND } from "../flags/operands.ts";
import { showPath } from "../output/text.ts";
import type { Command } from "./command.ts";

type Comparing = Omit<EvaluateOptions, keyof LocalRunOptions> & { on: string[] };
type Options = Comparing & BareTiktokenOptions & RunningOptions;

const CORPUS_NAME =
  /(?<!merges)\.(txt|md|jsonl|ndjson|[ct]sv|parquet|arrow|gz|zst|xz|bz2|zip|tar)$/i;

const COMPARING = flagGroup("Comparing", {
  on: {
    ...option.list("one corpus: a file, a folder, a quoted glob or a URL", "INPUT"),
    isRequired: true,
  },
  ...EVALUATE_OPTIONS,
});

export const evalCommand: Command<Options> = {
  name: "eval",
  summary: "Compare tokenizers on corpora",
  details: "More bytes per token means better compression. Use text that they were not trained on.",
  operands: { "<TOKENIZER...>": TOKENIZER_OPERAND["<TOKENIZER>"] },
  groups: [COMPARING, READING, CHOOSING, BARE_TIKTOKEN, RUNNING, REPORTING],
  examples: [
    ["Measure a tokenizer", "pairmill eval out --on corpus"],
    ["Compare two on translations", "pairmill eval base out --on parallel --by-file --parallel"],
    [
      "Draw charts for two corpora",
      "pairmill eval out --on corpus --on story.txt --html report.html",
    ],
  ],
  isLong: true,

  async run(paths, { on, pattern, regex, ...options }, { reporter, signal }) {
    const { evaluate, loadTokenizer } = await import("@pairmill/stream");
    const load = (path: string) => () =>
      loadTokenizer(path, { pattern, regex, memory: options.memory }).catch((error) => {
        throw isLikeCorpus(path, on, error) ? misplacedCorpus(path, error) : error;
      });
    const evaluation = await evaluate(
      paths.map((path) => [path, load(path)]),
      on.map((input) => [input, [input]]),
      { ...options, signal, onProgress: reporter.event },
    );
    const { evaluationLines } = await import("../output/evaluation.ts");
    reporter.result(evaluation, [
      ...evaluationLines(evaluation),
      ...(options.html === undefined ? [] : [`Wrote ${options.html}`]),
    ]);
  },
};

/** A shell turns `--on held/*.txt` into one value for the flag, and operands. */
function isLikeCorpus(path: string, corpora: string[], error: unknown): boolean {
  const isNoTokenizer = error instanceof PairmillError && error.code !== "UNSUPPORTED";
  const isSibling = (input: string): boolean =>
    dirname(input) === dirname(path) && dirname(path) !== ".";
  return isNoTokenizer && existsSync(path) && (CORPUS_NAME.test(path) || corpora.some(isSibling));
}

function misplacedCorpus(path: string, cause: unknown): PairmillError {
  const message = `${showPath(path)} looks like a corpus, but stands where a tokenizer should`;
  return new PairmillError("INVALID_OPTION", message, {
    hint: "--on takes one value: put its glob in quotes, or give --on before each corpus",
    cause,
  });
}
