import { configFor } from "../formats/config.ts";
import type { Learned } from "../learn/learned.ts";
import { longWords } from "../learn/superwords/words.ts";
import { pipelineFor } from "../pipeline/pipeline.ts";
import { modelOfLearnedPieces } from "../sentencepiece/from-learned.ts";
import { BYTES_IN_ID_ORDER, STAND_INS } from "../words/stand-ins.ts";
import { extendTokenizer } from "./extend.ts";
import { appendMerges, type Model, PLAIN_BPE, specialToken } from "./model.ts";
import { type Tokenizer, tokenizerOf } from "./tokenizer.ts";

/** The tokenizer that a training run decided on. With a base, its merges follow the base's. */
export function tokenizerFromLearned(learned: Learned, base?: Model): Tokenizer {
  const { words, learning, chars, merges } = learned;
  if (base) return extendTokenizer(tokenizerOf(base), merges, chars ?? []);
  if (learning.sentencepiece)
    return tokenizerOf(modelOfLearnedPieces(learned, learning.sentencepiece));
  return tokenizerOf(
    modelOfMerges({ ...learned, words: learning.superwords ? longWords(words) : words }),
  );
}

export function modelOfMerges({ words, roles, chars, merges }: Omit<Learned, "learning">): Model {
  const { specials } = words;
  const symbols = chars
    ? chars.map((codePoint) => String.fromCodePoint(codePoint))
    : BYTES_IN_ID_ORDER.map((byte) => STAND_INS[byte]);
  return {
    ...appendMerges({ tokens: [...specials, ...symbols], merges: new Uint32Array() }, merges),
    ...PLAIN_BPE,
    pipeline: pipelineFor(words, chars ? "chars" : "bytes"),
    added: specials.map((content, id) => specialToken(id, content)),
    unkId: chars && roles.unkToken !== undefined ? specials.indexOf(roles.unkToken) : null,
    config: configFor(roles),
  };
}
