// A GGUF file holds no regex, only the name of a pre-tokenizer that is compiled into llama.cpp.
// apps/bench/pairmill_bench/suites/gguf.py holds this table to `llama-tokenize`.
import { NORMALIZERS } from "../pipeline/components.ts";
import type { TextPipeline } from "../pipeline/pipeline.ts";
import { componentsOf } from "../pipeline/sequence.ts";
import { stagesOf } from "../pipeline/stages.ts";
import { areSameSplits, builtInOf, patternSplits } from "../words/patterns.ts";
import type { Split } from "../words/splits.ts";

interface PreTokenizer {
  name: string;
  splits: Split[];
  /** llama.cpp ties `ignore_merges` to the name too. */
  ignoreMerges?: true;
  /** How it departs from those splits. */
  flaw?: string;
}

const CASED_FLAW = "it splits words at combining marks, and takes only A to Z for capitals";

const SINGLE_DIGITS: TextPipeline = {
  normalizer: null,
  pre_tokenizer: { type: "Digits", individual_digits: true },
};

const preTokenizers = (): PreTokenizer[] => [
  { name: "gpt-2", splits: patternSplits("gpt2") },
  { name: "smollm", splits: [...stagesOf(SINGLE_DIGITS).splits, ...patternSplits("gpt2")] },
  { name: "dbrx", splits: patternSplits("cl100k") },
  { name: "llama-bpe", splits: patternSplits("cl100k"), ignoreMerges: true },
  { name: "qwen2", splits: patternSplits("qwen2") },
  { name: "qwen35", splits: patternSplits("qwen35") },
  {
    name: "deepseek-v3",
    splits: patternSplits("deepseek3"),
    flaw: "it does not take ~ for a symbol",
  },
  { name: "gpt-4o", splits: patternSplits("o200k"), flaw: CASED_FLAW },
  { name: "tekken", splits: patternSplits("tekken"), ignoreMerges: true, flaw: CASED_FLAW },
];

/** The nearest pre-tokenizer of llama.cpp for a byte-level pipeline, and how its ids would differ. */
export function nearestPreTokenizer(
  pipeline: TextPipeline,
  ignoreMerges: boolean,
): { name: string; differences: string[] } {
  const { steps, splits } = stagesOf(pipeline);
  const normalizers = componentsOf(pipeline.normalizer, NORMALIZERS);
  const differences = normalizers.map(({ type }) => `it applies no ${type} normalization`);
  if (steps.length > 0) differences.push("it does not edit text, as by adding a prefix space");
  const same = preTokenizers().filter((each) => areSameSplits(each.splits, splits));
  const nearest = same.find((each) => (each.ignoreMerges ?? false) === ignoreMerges) ?? same.at(0);
  if (!nearest) {
    const { pattern } = builtInOf(splits) ?? {};
    const kin =
      pattern && preTokenizers().find((each) => builtInOf(each.splits)?.pattern === pattern);
    return {
      name: kin?.name ?? "default",
      differences: [...differences, "none of its pre-tokenizers splits text in this way"],
    };
  }
  if (nearest.flaw) differences.push(nearest.flaw);
  else if (ignoreMerges && !nearest.ignoreMerges) differences.push("it has no ignore_merges here");
  return { name: nearest.name, differences };
}
