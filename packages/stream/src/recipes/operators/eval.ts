import type { EncodeOptions } from "@pairmill/core";
import { option } from "@pairmill/core/internal";
import { READ_OPTIONS, type ReadOptions } from "../../corpus/documents/options.ts";
import { openCorpus } from "../../corpus/open-corpus.ts";
import { CHOOSE_OPTIONS, type ChooseOptions } from "../../corpus/steps/options.ts";
import { evaluateOpened, saveEvaluation } from "../../engine/evaluate/evaluate.ts";
import { loadSupported } from "../../engine/evaluate/load-supported.ts";
import { type CompareOptions, EVALUATE_OPTIONS } from "../../engine/evaluate/options.ts";
import { readContextOf } from "../../engine/run/run.ts";
import { loadTokenizer } from "../../engine/tokenizer-files/load-tokenizer.ts";
import { showLocation } from "../../storage/location.ts";
import { storageFor } from "../../storage/storage-for.ts";
import { inTurn, withDefaults } from "../flows.ts";
import type { NodeBase } from "../node.ts";
import type { Operator } from "../operator.ts";

/** Compares the tokenizers that it takes, and others from files, on some corpora. */
export interface EvalNode
  extends NodeBase,
    CompareOptions,
    Pick<EncodeOptions, "allowSpecial">,
    ReadOptions,
    Pick<ChooseOptions, "holdout" | "seed"> {
  op: "eval";
  /** The corpora: each is one file, folder or glob. */
  on: string | readonly string[];
  /** Tokenizers to compare with, as folders or files. */
  against?: string | readonly string[];
  /** The JSON file. */
  output: string;
  /** A file for the page. */
  html?: string;
}

export const operator: Operator<EvalNode, "tokenizer"> = {
  summary: "Compares tokenizers on corpora.",
  takes: "tokenizer",
  params: {
    on: { ...option.oneOrMore("the corpora: each is one file, folder or glob"), kind: "path" },
    against: {
      ...option.oneOrMore("tokenizers to compare with, as folders or files"),
      kind: "path",
    },
    output: option.path("the JSON file"),
    ...EVALUATE_OPTIONS,
    ...READ_OPTIONS,
    holdout: CHOOSE_OPTIONS.holdout,
    seed: CHOOSE_OPTIONS.seed,
  },
  required: ["on", "output"],
  async prepare(node, inputs, context) {
    const { id } = node;
    const output = await context.claim(id, node.output, "file");
    const html = node.html && (await context.claim(id, node.html, "file"));
    return {
      async open() {
        const run = context.runOf(id);
        const [reading, readContext] = [withDefaults(context, node), readContextOf(run)];
        const corpora = await byName(node.on, (input) =>
          openCorpus([input], reading, readContext, "held"),
        );
        const loaders = await byName(node.against ?? [], async (path) => () => loadTokenizer(path));
        const others = await loadSupported(loaders, run.reporter, { hasOthers: true });
        const requested = await inTurn(inputs, (input) => input.request());
        return async () => {
          const learned = await inTurn(requested, (tokenizer) => tokenizer());
          const own = inputs.map(({ id }, index) => [id, learned[index]] as const);
          const evaluation = await evaluateOpened([...own, ...others], corpora, node, run);
          await storageFor(output).put(output, [Buffer.from(`${JSON.stringify(evaluation)}\n`)]);
          if (html) await saveEvaluation(evaluation, html);
          const outputs = html ? [output, html] : [output];
          return { evaluation, outputs, summary: run.reporter.summary() };
        };
      },
    };
  },
};

function byName<Opened>(
  locations: string | readonly string[],
  open: (location: string) => Promise<Opened>,
): Promise<[string, Opened][]> {
  return inTurn([locations].flat(), async (given) => [showLocation(given), await open(given)]);
}
