import { invalidOption, option } from "@pairmill/core/internal";
import { writeDocuments } from "../../engine/documents/write-documents.ts";
import { corpusOf, inTurn, withStages } from "../flows.ts";
import type { NodeBase } from "../node.ts";
import type { Operator } from "../operator.ts";

/** Writes its documents as JSON Lines, in order: each record's fields, with the text as `text`. */
export interface WriteNode extends NodeBase {
  op: "write";
  /** The file. */
  output: string;
}

export const operator: Operator<WriteNode, "documents"> = {
  summary: "Writes documents as JSON Lines.",
  takes: "documents",
  params: { output: option.path("the JSON Lines file") },
  required: ["output"],
  async prepare({ id, output: given }, inputs, context) {
    if (/\.(gz|zst|zstd|xz|bz2|parquet|arrow|csv|tsv)$/i.test(given)) {
      throw invalidOption(
        "output is written as plain JSON Lines, and its name says otherwise",
        "name it NAME.jsonl",
      );
    }
    const output = await context.claim(id, given, "file");
    const branches = inputs.flatMap((input) => input.branches);
    return {
      ...withStages(id, inputs, () => []),
      async open() {
        await context.checkNotRead(output, branches);
        for (const [index, { source }] of branches.entries()) {
          context.willRead((await source.open()).plan, `${id} ${index}`);
          if ((await source.open()).plan.files.length === 0) {
            throw invalidOption(
              `"${source.id}" holds counts, not documents to write`,
              "write counts with a count node",
            );
          }
        }
        return async () => {
          const run = context.runOf(id);
          await writeDocuments(await inTurn(branches, corpusOf), output, run);
          return { outputs: [output], summary: run.reporter.summary() };
        };
      },
    };
  },
};
