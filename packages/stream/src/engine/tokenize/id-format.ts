// From the options and the tokenizer to the width of an id and the ids around each document.
import type { Tokenizer } from "@pairmill/core";
import { formatCount, invalidOption } from "@pairmill/core/internal";
import { type Dtype, ID_ARRAYS, idBytes } from "../encode/id-writer.ts";
import { LAYOUTS, type LayoutName } from "./layouts/layouts.ts";
import type { TokenizeOptions } from "./options.ts";

export function dtypeFor(
  { vocabSize }: Tokenizer,
  layout: LayoutName,
  wanted: Dtype | null,
): Dtype {
  const fixed = LAYOUTS[layout].dtypeFor?.(vocabSize);
  const holds = (dtype: Dtype): boolean => vocabSize <= 256 ** idBytes(dtype);
  const allowed = fixed ? [fixed] : (Object.keys(ID_ARRAYS) as Dtype[]).filter(holds);
  if (wanted === null || allowed.includes(wanted)) return wanted ?? allowed[0];
  const problem = holds(wanted)
    ? `is not what readers of the ${layout} layout expect for ${formatCount(vocabSize)} tokens`
    : `cannot hold the id ${formatCount(vocabSize - 1)}`;
  throw invalidOption(
    `\`dtype: "${wanted}"\` ${problem}`,
    `pass \`dtype: "${allowed[0]}"\`, or leave it out`,
  );
}

const MARKS = {
  bosToken: { adds: "prependBos", name: "beginning-of-sequence" },
  eosToken: { adds: "appendEos", name: "end-of-sequence" },
} as const;

/** The id that begins or ends each document, or null if none is wanted. */
export function markId(
  tokenizer: Tokenizer,
  role: keyof typeof MARKS,
  options: TokenizeOptions,
): number | null {
  const { adds, name } = MARKS[role];
  if (!options[adds]) {
    if (options[role] === undefined) return null;
    throw invalidOption(`\`${role}\` is for \`${adds}\``, `add \`${adds}\`, or leave it out`);
  }
  const token = options[role] ?? tokenizer.roles[role];
  const id = token === undefined ? undefined : tokenizer.tokenToId(token);
  if (id !== undefined) return id;
  const [example] = tokenizer.specials;
  throw invalidOption(
    token === undefined
      ? `the tokenizer names no ${name} token`
      : `the tokenizer has no token ${JSON.stringify(token)}`,
    example === undefined
      ? `train it with \`${role}\`, or leave \`${adds}\` out: the offsets mark the documents too`
      : `pass \`${role}\` with one of its special tokens, such as ${JSON.stringify(example)}`,
  );
}
