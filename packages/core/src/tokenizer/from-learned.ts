import { componentsFor } from "../formats/components.ts";
import { configFor } from "../formats/config.ts";
import type { Learned } from "../learn/learned.ts";
import { BYTES_IN_ID_ORDER, STAND_INS } from "../words/stand-ins.ts";
import { extendTokenizer } from "./extend.ts";
import { appendMerges, type Model, specialToken } from "./model.ts";
import { type Tokenizer, tokenizerOf } from "./tokenizer.ts";

/** The tokenizer that a training run decided on. With a base, its merges follow the base's. */
export function tokenizerFromLearned(
  { words, roles, chars, merges }: Learned,
  base?: Model,
): Tokenizer {
  if (base) return extendTokenizer(tokenizerOf(base), merges);
  const { pattern, regex, normalize, specials } = words;
  const symbols = chars
    ? chars.map((codePoint) => String.fromCodePoint(codePoint))
    : BYTES_IN_ID_ORDER.map((byte) => STAND_INS[byte]);
  const alphabet = chars ? "chars" : "bytes";
  return tokenizerOf({
    ...appendMerges({ tokens: [...specials, ...symbols], merges: new Uint32Array() }, merges),
    alphabet,
    pattern,
    regex,
    normalize,
    added: specials.map((content, id) => specialToken(id, content)),
    unkId: chars && roles.unkToken !== undefined ? specials.indexOf(roles.unkToken) : null,
    prefixSpace: false,
    ignoreMerges: false,
    components: componentsFor({ alphabet, pattern, regex, normalize, prefixSpace: false }),
    config: configFor(roles),
  });
}
