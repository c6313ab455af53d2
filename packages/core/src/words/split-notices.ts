import { hasRepeatedCount } from "../formats/tiktoken-pattern.ts";
import { type StoredPipeline, textPipelineOf } from "../pipeline/pipeline.ts";
import { isEdit, stagesOf } from "../pipeline/stages.ts";
import { engineFor } from "./engine.ts";

interface Notice {
  type: "note" | "warning";
  message: string;
  hint?: string;
}

/** What a run should say about its splits before it reads any text. */
export function splitNotices(words: StoredPipeline): Notice[] {
  const { steps, splits } = stagesOf(textPipelineOf(words));
  const notices: Notice[] = [];
  if (splits.some(({ regex }) => hasRepeatedCount(regex))) {
    notices.push({
      type: "warning",
      message:
        "the regex repeats a count: in Hugging Face's dialect \\p{N}{1,3}+ matches any number of digits, not at most 3 as in tiktoken's",
      hint: 'take out the + after the count; for tiktoken\'s cl100k, use `pattern: "cl100k"`',
    });
  }
  const engine = engineFor(splits);
  if (engine.type === "regexp") {
    notices.push({
      type: "note",
      message: `The regex runs on JavaScript's RegExp, since ${engine.reason}. That is several times slower, and threads cannot share a document`,
    });
  } else if (!steps.every(isEdit)) {
    notices.push({
      type: "note",
      message:
        "The pre-tokenizer changes text after it has split it, so its first splits run on JavaScript's RegExp, which is several times slower",
    });
  }
  return notices;
}
