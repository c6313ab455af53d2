// The components of tokenizer.json that surround the BPE model.

import { compileRegex } from "../regex/compile.ts";
import type { Components, JsonObject, Model } from "../tokenizer/model.ts";
import { PATTERN_REGEX, WHOLE_TEXT_REGEX } from "../words/patterns.ts";
import { listAt, objectAt, quote, textAt, unsupported } from "./fields.ts";
import { patternSpelledBy } from "./spellings.ts";

/** What the components decide. */
type Pipeline = Pick<Model, "alphabet" | "pattern" | "regex" | "normalize" | "prefixSpace">;

/** These only add special tokens or trim offsets, which `encode` leaves to the caller. */
const POST_PROCESSORS = ["ByteLevel", "TemplateProcessing", "RobertaProcessing", "BertProcessing"];

export function componentsFor(pipeline: Pipeline): Components {
  const { alphabet, normalize } = pipeline;
  return {
    normalizer: normalize && { type: normalize.toUpperCase() },
    pre_tokenizer: preTokenizerFor(pipeline),
    post_processor: null,
    decoder: alphabet === "bytes" ? byteLevel(false) : { type: "Fuse" },
  };
}

function preTokenizerFor({ alphabet, pattern, regex, prefixSpace }: Pipeline): JsonObject {
  if (prefixSpace) return byteLevel(true);
  const split =
    pattern === "whitespace"
      ? { type: "WhitespaceSplit" }
      : {
          type: "Split",
          pattern: { Regex: pattern ? PATTERN_REGEX[pattern] : regex },
          behavior: "Isolated",
          invert: false,
        };
  if (alphabet === "chars") return split;
  return { type: "Sequence", pretokenizers: [split, byteLevel(false)] };
}

/** After a Split it would put a space before every word, so with one it splits by itself. */
function byteLevel(prefixSpace: boolean): JsonObject {
  return {
    type: "ByteLevel",
    add_prefix_space: prefixSpace,
    trim_offsets: false,
    use_regex: prefixSpace,
  };
}

export function readComponents(components: Components): Pipeline {
  const splitting = readPreTokenizer(components.pre_tokenizer);
  const normalizers = stepsOf(components.normalizer, "normalizer", "normalizers", ["NFC", "NFKC"]);
  stepsOf(components.post_processor, "post_processor", "processors", POST_PROCESSORS);
  const decoder = splitting.alphabet === "bytes" ? "ByteLevel" : "Fuse";
  stepsOf(components.decoder, "decoder", "decoders", [decoder]);
  const compatible = normalizers.some(({ type }) => type === "NFKC");
  return { ...splitting, normalize: compatible ? "nfkc" : normalizers.length > 0 ? "nfc" : null };
}

/** A component's steps, out of any Sequence. Refuses the types that are not `known`. */
function stepsOf(component: unknown, name: string, listKey: string, known: string[]): JsonObject[] {
  if (component === null) return [];
  const step = objectAt(component, name);
  if (step.type === "Sequence") {
    const steps = listAt(step[listKey], `${name}.${listKey}`);
    return steps.flatMap((inner) => stepsOf(inner, name, listKey, known));
  }
  if (known.includes(textAt(step.type, `${name}.type`))) return [step];
  throw unsupported(`the ${name} ${quote(step.type)}`);
}

function readPreTokenizer(component: unknown): Omit<Pipeline, "normalize"> {
  const known = ["Split", "WhitespaceSplit", "ByteLevel"];
  const steps = stepsOf(component, "pre_tokenizer", "pretokenizers", known);
  const sequence = `the pre_tokenizer sequence ${steps.map(({ type }) => type).join(", ")}`;
  const bytes = steps.at(-1)?.type === "ByteLevel" ? steps.pop() : undefined;
  const alphabet = bytes ? "bytes" : "chars";
  const prefixSpace = bytes !== undefined && bytes.add_prefix_space !== false;
  const splitsItself = bytes !== undefined && bytes.use_regex !== false;
  const [split, extra] = steps;
  if (!split) {
    const words = splitsItself ? wordsBy(PATTERN_REGEX.gpt2) : wordsBy(WHOLE_TEXT_REGEX);
    return { alphabet, prefixSpace, ...words };
  }
  if (extra || split.type === "ByteLevel") throw unsupported(sequence);
  if (splitsItself) throw unsupported(`${sequence} with use_regex`);
  if (prefixSpace) throw unsupported(`${sequence} with add_prefix_space`);
  return { alphabet, prefixSpace, ...readSplit(split) };
}

function readSplit(split: JsonObject): Pick<Model, "pattern" | "regex"> {
  if (split.type === "WhitespaceSplit") return { pattern: "whitespace", regex: null };
  const { Regex } = objectAt(split.pattern, "the pattern of Split");
  if (Regex === undefined) throw unsupported("the pre_tokenizer Split on a String");
  const words = wordsBy(textAt(Regex, "the Regex of Split"));
  // A built-in pattern matches all the text, so keeping only its matches removes nothing.
  const keepsMatches = split.behavior === "Removed" && split.invert === true && words.pattern;
  if (split.behavior === "Isolated" || keepsMatches) return words;
  throw unsupported(`the pre_tokenizer Split with the behavior ${quote(split.behavior)}`);
}

/** Refuses a regex that cannot be run exactly now, rather than at the first `encode`. */
export function wordsBy(regex: string): Pick<Model, "pattern" | "regex"> {
  const pattern = patternSpelledBy(regex);
  if (pattern) return { pattern, regex: null };
  compileRegex(regex);
  return { pattern: null, regex };
}
