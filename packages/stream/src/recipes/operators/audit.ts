import { option } from "@pairmill/core/internal";
import { auditOpened } from "../../engine/audit/audit.ts";
import { AUDIT_OPTIONS, type AuditOptions } from "../../engine/audit/options.ts";
import type { LocalRunOptions } from "../../engine/run-options.ts";
import { storageFor } from "../../storage/storage-for.ts";
import type { NodeBase } from "../node.ts";
import { ON_CORPUS, onCorpus } from "../on-corpus.ts";
import type { Operator } from "../operator.ts";

/** Lists the tokens that a model would learn badly from a corpus. */
export interface AuditNode extends NodeBase, Omit<AuditOptions, keyof LocalRunOptions> {
  op: "audit";
  /** The corpus: files, folders, globs or URLs. */
  on: string | readonly string[];
  /** The JSON file. */
  output: string;
}

export const operator: Operator<AuditNode, "tokenizer"> = {
  summary: "Lists the tokens that a model would learn badly from a corpus.",
  takes: "tokenizer",
  params: { output: option.path("the JSON file"), ...AUDIT_OPTIONS, ...ON_CORPUS },
  required: ["on", "output"],
  async prepare(node, inputs, context) {
    const { id } = node;
    const openInputs = onCorpus(node, inputs, context);
    const output = await context.claim(id, node.output, "file");
    const html = node.html && (await context.claim(id, node.html, "file"));
    return {
      async open() {
        const { corpus, tokenizer } = await openInputs();
        return async () => {
          const run = context.runOf(id);
          const audit = await auditOpened(await tokenizer(), corpus, node, run);
          await storageFor(output).put(output, [Buffer.from(`${JSON.stringify(audit)}\n`)]);
          const outputs = html ? [output, html] : [output];
          return { audit, outputs, summary: run.reporter.summary() };
        };
      },
    };
  },
};
