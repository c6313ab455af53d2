// The settings for a new vocabulary that is otherwise like another tokenizer.
import { invalidOption } from "../option.ts";
import { type OptionTable, option } from "../option-table.ts";
import { storedPipeline } from "../pipeline/pipeline.ts";
import { postProcessingOf } from "../pipeline/post-process.ts";
import type { Model } from "../tokenizer/model.ts";
import { modelOf, type Tokenizer } from "../tokenizer/tokenizer.ts";
import type { WordSettings } from "../words/settings.ts";
import { inheritedWords } from "./inherit.ts";
import type { TrainingOptions } from "./settings.ts";

/** Learns a new vocabulary for an existing kind of tokenizer. */
export interface LikeOptions {
  /**
   * The tokenizer whose pipeline, added tokens, roles and chat template the new one gets. Its
   * special tokens take the first ids, in their old order, and its other added tokens the last.
   * Options for the pattern, normalization and alphabet may only repeat what it says.
   */
  like?: Tokenizer;
}

/** A command line or a recipe gives the tokenizer as a path. */
export const LIKE_OPTIONS = {
  like: option.path(
    "take the pipeline, added tokens, roles and chat template of this tokenizer",
    "TOKENIZER",
  ),
} satisfies OptionTable<{ like?: string }>;

/** Undefined if there is no `like`. */
export function likeOf(options: TrainingOptions): Model | undefined {
  if (options.like === undefined) return undefined;
  if (options.base !== undefined) {
    throw invalidOption(
      "`like` and `base` cannot be used together",
      "`like` learns a new vocabulary, and `base` adds to the old one: give one of them",
      "like",
    );
  }
  const model = modelOf(options.like, "`like`");
  checkPostProcessor(model);
  return model;
}

/** A prefix space counts here, as it does in `train_new_from_iterator`. */
export function likeWords(like: Model, options: TrainingOptions): WordSettings {
  return inheritedWords("like", like, storedPipeline(like.pipeline), options);
}

/** Only an added token is sure to be in the new vocabulary. */
function checkPostProcessor({ pipeline, added, tokens }: Model): void {
  for (const id of postProcessingOf(pipeline).template) {
    if (id === "text" || added.some((token) => token.id === id)) continue;
    throw invalidOption(
      `the post-processor of \`like\` adds ${JSON.stringify(tokens[id] ?? id)}, which is not an added token`,
      "list it under added_tokens in its tokenizer.json",
      "like",
    );
  }
}
