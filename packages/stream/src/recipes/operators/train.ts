import type { FinishOptions, LearnOptions, WordOptions } from "@pairmill/core";
import {
  checkTrainingOptions,
  EXTEND_OPTIONS,
  FINISH_OPTIONS,
  invalidOption,
  LEARN_OPTIONS,
  LIKE_OPTIONS,
  option,
  templateWarnings,
  trainSettings,
  WORD_OPTIONS,
} from "@pairmill/core/internal";
import { checkCanLearn } from "../../engine/count/cluster.ts";
import { checkRereadable } from "../../engine/count/plan-inputs.ts";
import { loadChatTemplate } from "../../engine/tokenizer-files/load-chat-template.ts";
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
export interface TrainNode extends NodeBase, WordOptions, LearnOptions, FinishOptions {
  op: "train";
  /** The folder for its files. Default: in a recipe file, one beside it named by the id; else none. */
  output?: string;
  /** The folder or file of a tokenizer to extend. */
  base?: string;
  /** How many tokens to add to `base`. */
  add?: number;
  /** The folder or file of a tokenizer whose pipeline, added tokens, roles and chat template it takes. */
  like?: string;
  /** The file of the Jinja template that `transformers` applies to a chat. */
  chatTemplate?: string;
}

export const operator: Operator<TrainNode, "counts"> = {
  summary: "Learns a tokenizer.",
  takes: "counts",
  params: {
    output: option.path(
      "the folder for tokenizer.json (default: one beside the recipe, named by the id)",
    ),
    ...EXTEND_OPTIONS,
    ...LIKE_OPTIONS,
    ...LEARN_OPTIONS,
    ...WORD_OPTIONS,
    ...FINISH_OPTIONS,
  },
  async prepare(node, inputs, context) {
    const { id } = node;
    checkCanLearn(context.run.cluster);
    const sum = sumOf(id, inputs);
    const { base, like, chatTemplate, ...own } = node;
    const shared = withDefaults(context, { ...own, ...withWords(sum.words, node) });
    const { resources } = context.run;
    const bare = { pattern: shared.pattern, regex: shared.regex, memory: resources.memory };
    const options = {
      ...shared,
      // A size that the recipe's other nodes share does not suit one that says how many to add.
      ...(base && { vocabSize: node.vocabSize, base: await loadTokenizer(base, bare) }),
      ...(like && { like: await loadTokenizer(like, bare) }),
      ...(chatTemplate && { chatTemplate: await loadChatTemplate(chatTemplate) }),
    };
    checkTrainingOptions(options);
    resources.expectLearning(options);
    if (options.superwords && sum.changedBy) {
      throw invalidOption(
        `\`superwords\` are learned from text, so they cannot follow the counts that "${sum.changedBy}" changes`,
        "change the documents instead, with map or filter",
      );
    }
    const folder = node.output && (await context.claim(id, node.output, "folder"));
    if (folder && context.run.cluster?.leads !== false) {
      context.run.exclude.push(...(await checkTokenizerOutput(folder)));
    }
    const { reporter } = context.runOf(id);
    const settingsOf = once(async () => trainSettings(await withGivenWords(sum, options)));
    const request = once(async () => {
      const settings = await settingsOf();
      for (const { source } of options.superwords ? sum.branches : []) {
        checkRereadable(await source.open());
      }
      reporter.sayAll(templateWarnings(settings));
      const counted = await sum.request(settings.words, { id, settings });
      return once(context.trainingJobs.request(id, counted, settings));
    });
    return {
      gives: { kind: "tokenizer", id, settings: settingsOf, request },
      async open() {
        const learned = await request();
        return async () => {
          const tokenizer = await learned();
          const outputs = folder
            ? await saveTokenizer(tokenizer, folder, {
                base: options.base,
                onProgress: reporter.relay,
              })
            : [];
          return { tokenizer, outputs, summary: reporter.summary() };
        };
      },
    };
  },
};
