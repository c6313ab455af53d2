import { newEncoderInstance } from "../tokenizer/kernel.ts";
import type { Model } from "../tokenizer/model.ts";

/**
 * The merges that do what tiktoken does with its ranks, which is to join the two neighbours that
 * spell the lowest rank. Wherever a token forms, its bytes go through the same steps as they would
 * alone, so only one way of splitting it matters: the two parts that the shorter tokens leave.
 * A token that they leave in more parts has no merge, and is only ever a whole word.
 *
 * `tokens` holds each rank's token in stand-ins, and must include every single byte.
 */
export function mergesOfRanks(tokens: Model["tokens"]): {
  merges: Uint32Array;
  hasWholeWords: boolean;
} {
  const idsByLength: number[][] = [];
  tokens.forEach((token, id) => {
    if (token === undefined) return;
    idsByLength[token.length] ??= [];
    idsByLength[token.length].push(id);
  });
  const symbolIds: number[] = [];
  for (const id of idsByLength[1]) symbolIds[(tokens[id] as string).charCodeAt(0)] = id;
  const longer = idsByLength.slice(2).flat();

  const kernel = newEncoderInstance();
  kernel.reserveMerges(longer.length);
  kernel.reserveWord(idsByLength.length);
  const address = kernel.allocate(idsByLength.length * 4);
  const parts = new Uint32Array(kernel.memory.buffer, address, idsByLength.length);
  const pairs = new Int32Array(tokens.length * 2).fill(-1);
  for (const id of longer) {
    const token = tokens[id] as string;
    for (let i = 0; i < token.length; i++) parts[i] = symbolIds[token.charCodeAt(i)];
    if (kernel.applyMerges(address, token.length) !== 2) continue;
    kernel.setMerge(parts[0], parts[1], id, id);
    pairs[id * 2] = parts[0];
    pairs[id * 2 + 1] = parts[1];
  }
  const merges: number[] = [];
  for (let id = 0; id < tokens.length; id++) {
    if (pairs[id * 2] >= 0) merges.push(pairs[id * 2], pairs[id * 2 + 1], id);
  }
  return { merges: new Uint32Array(merges), hasWholeWords: merges.length / 3 < longer.length };
}
