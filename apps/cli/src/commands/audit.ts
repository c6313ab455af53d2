import type { AuditOptions } from "@pairmill/stream";
import { AUDIT_OPTIONS } from "@pairmill/stream/options";
import { flagGroup } from "../flags/flag.ts";
import {
  BARE_TIKTOKEN,
  type BareTiktokenOptions,
  CHOOSING,
  ON_CORPUS,
  READING,
  REPORTING,
  RUNNING,
} from "../flags/groups.ts";
import { TOKENIZER_OPERAND } from "../flags/operands.ts";
import { auditLines } from "../output/audit.ts";
import type { Command } from "./command.ts";

type Options = AuditOptions & BareTiktokenOptions & { on: string[] };

export const audit: Command<Options> = {
  name: "audit",
  summary: "List the tokens that a model would learn badly",
  details:
    "Use the text that the model will be trained on. It prints a few tokens of each kind; --json and --html have them all.",
  operands: TOKENIZER_OPERAND,
  groups: [
    flagGroup("Auditing", { on: ON_CORPUS, ...AUDIT_OPTIONS }),
    READING,
    CHOOSING,
    BARE_TIKTOKEN,
    RUNNING,
    REPORTING,
  ],
  examples: [["Find unused and rare tokens", "pairmill audit out --on corpus --html audit.html"]],
  isLong: true,

  async run([path], { on, pattern, regex, ...options }, { reporter, signal }) {
    const stream = await import("@pairmill/stream");
    const onProgress = reporter.event;
    const tokenizer = await stream.loadTokenizer(path, {
      pattern,
      regex,
      memory: options.memory,
      onProgress,
    });
    const result = await stream.audit(tokenizer, on, {
      ...options,
      exclude: [path],
      signal,
      onProgress,
    });
    reporter.result(result, [
      ...auditLines(result),
      ...(options.html === undefined ? [] : ["", `Wrote ${options.html}`]),
    ]);
  },
};
