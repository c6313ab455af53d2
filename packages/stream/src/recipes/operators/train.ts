import type { LearnOptions, WordOptions } from "@pairmill/core";
import {
  EXTEND_OPTIONS,
  LEARN_OPTIONS,
  option,
  trainSettings,
  WORD_OPTIONS,
} from "@pairmill/core/internal";
import { checkCanLearn } from "../../engine/count/cluster.ts";
import { loadTokenizer } from "../../engine/tokenizer-files/load-tokenizer.ts";
import {
  checkTokenizerOutput,
  saveTokenizer,
} from "../../engine/tokenizer-files/save-tokenizer.ts";
import { sumOf, withDefaults, withGivenWords, withWords } from "../flows.ts";
import type { NodeBase } from "../node.ts";
import { once } from "../once.ts";
import type { Operator } from "../operator.ts";

/** Learns a tokenizer from the sum of its inputs. */
export interface TrainNode extends NodeBase, WordOptions, LearnOptions {
  op: "train";
  /** The folder for its files. Default: in a recipe file, one beside it named by the id; else none. */
  output?: string;
  /** The folder or file of a tokenizer to extend. */
  base?: string;
  /** How many tokens to add to `base`. */
  add?: number;
}

export const operator: Operator<TrainNode, "counts"> = {
  summary: "Learns a tokenizer.",
  takes: "counts",
  params: {
    output: option.path(
      "the folder for tokenizer.json (default: one beside the recipe, named by the id)",
    ),
    ...EXTEND_OPTIONS,
    ...LEARN_OPTIONS,
    ...WORD_OPTIONS,
  },
  async prepare(node, inputs, context) {
    const { id } = node;
    checkCanLearn(context.run.cluster);
    const sum = sumOf(id, inputs);
    const { base: basePath, ...own } = node;
    const shared = withDefaults(context, { ...own, ...withWords(sum.words, node) });
    // A size that the recipe's other nodes share does not suit one that says how many to add.
    const options = basePath
      ? {
          ...shared,
          vocabSize: node.vocabSize,
          base: await loadTokenizer(basePath, { pattern: shared.pattern, regex: shared.regex }),
        }
      : shared;
    trainSettings(options);
    const folder = node.output && (await context.claim(id, node.output, "folder"));
    if (folder && context.run.cluster?.leads !== false) {
      context.run.exclude.push(...(await checkTokenizerOutput(folder)));
    }
    const request = once(async () => {
      const settings = trainSettings(await withGivenWords(sum, options));
      const counted = await sum.request(settings.words);
      return once(context.trainingJobs.request(id, counted, settings));
    });
    return {
      gives: { kind: "tokenizer", id, request },
      async open() {
        const learned = await request();
        return async () => {
          const tokenizer = await learned();
          const outputs = folder
            ? await saveTokenizer(tokenizer, folder, { base: options.base })
            : [];
          return { tokenizer, outputs, summary: context.runOf(id).reporter.summary() };
        };
      },
    };
  },
};
