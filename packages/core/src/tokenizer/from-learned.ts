import { configFor } from "../formats/config.ts";
import type { Learned } from "../learn/learned.ts";
import { pipelineFor } from "../pipeline/pipeline.ts";
import { BYTES_IN_ID_ORDER, STAND_INS } from "../words/stand-ins.ts";
import { extendTokenizer } from "./extend.ts";
import { appendMerges, type Model, PLAIN_BPE, specialToken } from "./model.ts";
import { type Tokenizer, tokenizerOf } from "./tokenizer.ts";

/** The tokenizer that a training run decided on. With a base, its merges follow the base's. */
export function tokenizerFromLearned(
  { words, roles, chars, merges }: Learned,
  base?: Model,
): Tokenizer {
  if (base) return extendTokenizer(tokenizerOf(base), merges);
  const { specials } = words;
  const symbols = chars
    ? chars.map((codePoint) => String.fromCodePoint(codePoint))
    : BYTES_IN_ID_ORDER.map((byte) => STAND_INS[byte]);
  return tokenizerOf({
    ...appendMerges({ tokens: [...specials, ...symbols], merges: new Uint32Array() }, merges),
    ...PLAIN_BPE,
    pipeline: pipelineFor(words, chars ? "chars" : "bytes"),
    added: specials.map((content, id) => specialToken(id, content)),
    unkId: chars && roles.unkToken !== undefined ? specials.indexOf(roles.unkToken) : null,
    config: configFor(roles),
  });
}
