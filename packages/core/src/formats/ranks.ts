import { newEncoderInstance } from "../tokenizer/kernel.ts";
import type { Model } from "../tokenizer/model.ts";

/** The merges that do what tiktoken does with its ranks. `tokens` must include every single byte. */
export function mergesOfRanks(tokens: Model["tokens"]): {
  merges: Uint32Array;
  hasWholeWords: boolean;
} {
  const merges = lastMerges(tokens, (id) => id);
  const longer = tokens.filter((token) => token !== undefined && token.length > 1);
  return { merges: new Uint32Array(merges), hasWholeWords: merges.length / 3 < longer.length };
}

/**
 * tiktoken and SentencePiece have no merges: they join the two neighbours that spell the token of
 * the lowest rank. Wherever a token forms, its characters go through the same steps as they would
 * alone, so only one way of splitting it matters: the two parts that the shorter tokens leave.
 * A token that they leave in more parts has no merge, and never forms.
 *
 * Each character of a token must be a token too.
 *
 * @returns The left id, right id and resulting id of each merge, in the order of the results.
 */
export function lastMerges(
  tokens: Model["tokens"],
  rankOf: (id: number, left: number, right: number) => number,
): number[] {
  const idsByLength: number[][] = [];
  const symbolIds = new Map<number, number>();
  tokens.forEach((token, id) => {
    if (!token) return;
    const first = token.codePointAt(0) as number;
    if (token.length === unitsOf(first)) {
      symbolIds.set(first, id);
    } else {
      idsByLength[token.length] ??= [];
      idsByLength[token.length].push(id);
    }
  });
  const longer = idsByLength.flat();

  const kernel = newEncoderInstance();
  kernel.reserveMerges(longer.length);
  kernel.reserveWord(idsByLength.length);
  const address = kernel.allocate(idsByLength.length * 4);
  const parts = new Uint32Array(kernel.memory.buffer, address, idsByLength.length);
  const pairs = new Int32Array(tokens.length * 2).fill(-1);
  for (const id of longer) {
    const token = tokens[id] as string;
    let length = 0;
    for (let at = 0; at < token.length; ) {
      const codePoint = token.codePointAt(at) as number;
      parts[length++] = symbolIds.get(codePoint) as number;
      at += unitsOf(codePoint);
    }
    if (kernel.applyMerges(address, length) !== 2) continue;
    kernel.setMerge(parts[0], parts[1], id, rankOf(id, parts[0], parts[1]));
    pairs[id * 2] = parts[0];
    pairs[id * 2 + 1] = parts[1];
  }
  const merges: number[] = [];
  for (let id = 0; id < tokens.length; id++) {
    if (pairs[id * 2] >= 0) merges.push(pairs[id * 2], pairs[id * 2 + 1], id);
  }
  return merges;
}

function unitsOf(codePoint: number): number {
  return codePoint > 0xffff ? 2 : 1;
}
