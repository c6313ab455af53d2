import { newEncoderInstance } from "../tokenizer/kernel.ts";

/**
 * The merges that do what tiktoken does with its ranks, which is to join the two neighbours that
 * spell the lowest rank. Wherever a token forms, its bytes go through the same steps as they would
 * alone, so only one way of splitting it matters: the two parts that the shorter tokens leave.
 * A token that they leave in more parts has no merge, and is only ever a whole word.
 *
 * `tokens` holds each rank's bytes, and must include every single byte that they use.
 */
export function mergesOfRanks(tokens: (Uint8Array | undefined)[]): {
  merges: Uint32Array;
  hasWholeWords: boolean;
} {
  const byteIds = new Uint32Array(256);
  const byLength: [number, Uint8Array][] = [];
  for (const [id, token] of tokens.entries()) {
    if (token?.length === 1) byteIds[token[0]] = id;
    else if (token) byLength.push([id, token]);
  }
  byLength.sort(([, a], [, b]) => a.length - b.length);

  const kernel = newEncoderInstance();
  const longest = byLength.at(-1)?.[1].length ?? 0;
  kernel.reserveMerges(byLength.length);
  kernel.reserveWord(longest);
  const address = kernel.allocate(longest * 4);
  const parts = new Uint32Array(kernel.memory.buffer, address, longest);
  const found: ([number, number, number] | undefined)[] = tokens.map(() => undefined);
  for (const [id, token] of byLength) {
    for (let i = 0; i < token.length; i++) parts[i] = byteIds[token[i]];
    if (kernel.applyMerges(address, token.length) !== 2) continue;
    kernel.setMerge(parts[0], parts[1], id, id);
    found[id] = [parts[0], parts[1], id];
  }
  const merges = Uint32Array.from(found.flatMap((merge) => merge ?? []));
  return { merges, hasWholeWords: merges.length / 3 < byLength.length };
}
