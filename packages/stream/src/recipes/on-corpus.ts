// For the operators that run one tokenizer over one corpus.
import type { Tokenizer } from "@pairmill/core";
import { invalidOption, option } from "@pairmill/core/internal";
import { READ_OPTIONS, type ReadOptions } from "../corpus/documents/options.ts";
import { type Corpus, openCorpus } from "../corpus/open-corpus.ts";
import { CHOOSE_OPTIONS, type ChooseOptions } from "../corpus/steps/options.ts";
import { readContextOf } from "../engine/run/run.ts";
import type { Context } from "./context.ts";
import { withDefaults } from "./flows.ts";
import type { NodeBase } from "./node.ts";
import type { Lazy, Params, TokenizerFlow } from "./operator.ts";

type Reading = ReadOptions & ChooseOptions & { on: string | readonly string[] };

export const ON_CORPUS: Params<Reading> = {
  on: { ...option.oneOrMore("the corpus: files, folders, globs or URLs"), kind: "path" },
  ...READ_OPTIONS,
  ...CHOOSE_OPTIONS,
};

/** Checks the node's input now. What it returns finds the corpus and requests the tokenizer. */
export function onCorpus(
  node: NodeBase & Reading & { op: string },
  inputs: readonly TokenizerFlow[],
  context: Context,
): Lazy<{ corpus: Corpus; tokenizer: Lazy<Tokenizer> }> {
  if (inputs.length > 1)
    throw invalidOption("it takes one tokenizer", `add another ${node.op} node for each`);
  return async () => {
    const readContext = readContextOf(context.runOf(node.id));
    const corpus = await openCorpus([node.on].flat(), withDefaults(context, node), readContext);
    context.willRead(corpus.plan, node.id);
    return { corpus, tokenizer: await inputs[0].request() };
  };
}
