import { quoteBytes } from "../readable.ts";
import type { Model } from "../tokenizer/model.ts";
import { specialIds } from "../tokenizer/model.ts";
import { TokenBytes } from "../tokenizer/token-bytes.ts";

/** A token in readable form. */
export interface ListedToken {
  id: number;
  /** In quotes, with control characters and partial characters escaped. */
  text: string;
  /** Its length. */
  bytes: number;
}

/** How some text uses a vocabulary. Special tokens are left out. */
export interface TokenLists {
  /** For each length in bytes, from 1 to 16 and more: its share of the tokens in the text. */
  lengths: number[];
  /** The longest tokens, longest first. */
  longest: ListedToken[];
  /** How many tokens never occur. */
  unusedCount: number;
  /** Some of those, spread evenly over their ids. */
  unused: ListedToken[];
}

const LENGTHS = 16;
const MAX_LONGEST = 24;
const MAX_UNUSED = 120;

export function tokenLists(model: Model, uses: Float64Array): TokenLists {
  const tokens = new TokenBytes(model);
  const specials = specialIds(model);
  const ids = [...model.tokens.keys()].filter((id) => tokens.lengthOf(id) > 0 && !specials.has(id));
  const listed = (id: number): ListedToken => ({
    id,
    text: quoteBytes(tokens.of(id)),
    bytes: tokens.lengthOf(id),
  });
  const total = ids.reduce((sum, id) => sum + uses[id], 0) || 1;
  const lengths = new Array<number>(LENGTHS).fill(0);
  for (const id of ids) lengths[Math.min(LENGTHS, tokens.lengthOf(id)) - 1] += uses[id] / total;
  const unused = ids.filter((id) => uses[id] === 0);
  const stride = Math.ceil(unused.length / MAX_UNUSED);
  ids.sort((a, b) => tokens.lengthOf(b) - tokens.lengthOf(a));
  return {
    lengths,
    longest: ids.slice(0, MAX_LONGEST).map(listed),
    unusedCount: unused.length,
    unused: unused.filter((_, index) => index % stride === 0).map(listed),
  };
}
