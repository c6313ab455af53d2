import { PairmillError } from "../error.ts";
import { alphabetOf } from "../pipeline/stages.ts";
import { encodeUtf8 } from "../unicode/utf8.ts";
import { fromStandIns, toStandIns } from "../words/stand-ins.ts";
import { unspelledIds } from "./basic.ts";
import type { Model } from "./model.ts";

const NO_STAND_IN = /[^!-~¡-¬®-Ń]/;

/** The bytes of every token, end to end. An unused id has none. */
export class TokenBytes {
  readonly bytes: Uint8Array;
  /** Token `id` runs from `offsets[id]` to `offsets[id + 1]`. */
  readonly offsets: Uint32Array;
  /** Under `bytes`, the tokens that are plain text and not stand-ins. */
  readonly literal: Set<number>;
  /** A vocabulary may have one token of no bytes, which is not an unused id. */
  readonly #emptyId: number | undefined;

  constructor(model: Model) {
    this.#emptyId = model.tokens.includes("") ? model.tokens.indexOf("") : undefined;
    const isBytes = alphabetOf(model.pipeline) === "bytes";
    this.literal = isBytes ? literalIds(model) : new Set();
    this.offsets = new Uint32Array(model.tokens.length + 1);
    // One conversion of them all costs far less than an array for each.
    const spelled = model.tokens.map((token = "", id) => {
      if (isBytes && NO_STAND_IN.test(token)) this.literal.add(id);
      const standIns = isBytes && !this.literal.has(id) ? token : toStandIns(encodeUtf8(token));
      this.offsets[id + 1] = this.offsets[id] + standIns.length;
      return standIns;
    });
    this.bytes = fromStandIns(spelled.join("")) as Uint8Array;
  }

  of(id: number): Uint8Array {
    return this.bytes.subarray(this.offsets[id], this.offsets[id + 1]);
  }

  lengthOf(id: number): number {
    return this.offsets[id + 1] - this.offsets[id];
  }

  /** The bytes of the tokens in a row, without those in `skipped`. */
  join(ids: ArrayLike<number>, skipped?: ReadonlySet<number>): Uint8Array {
    const { bytes, offsets } = this;
    let length = 0;
    for (let i = 0; i < ids.length; i++) {
      const id = ids[i];
      if (!Number.isInteger(id) || (!(this.lengthOf(id) > 0) && id !== this.#emptyId))
        throw unknownId(id, i, offsets.length - 1);
      if (!skipped?.has(id)) length += this.lengthOf(id);
    }
    const joined = new Uint8Array(length);
    for (let i = 0, at = 0; i < ids.length; i++) {
      const id = ids[i];
      if (skipped?.has(id)) continue;
      for (let from = offsets[id], end = offsets[id + 1]; from < end; )
        joined[at++] = bytes[from++];
    }
    return joined;
  }
}

/** The ids that a word gets just by being spelled like the token, under `ignoreMerges`. */
export function wholeWordIds(model: Model, tokens: TokenBytes): number[] {
  const unspelled = unspelledIds(model);
  const ids: number[] = [];
  for (let id = 0; id < model.listedSize; id++) {
    if (tokens.lengthOf(id) > 0 && !tokens.literal.has(id) && !unspelled.has(id)) ids.push(id);
  }
  return ids;
}

export function unknownId(id: number, index: number, vocabSize: number): PairmillError {
  return new PairmillError("INVALID_ID", `id ${id}, at index ${index}, is not in the vocabulary`, {
    hint: `ids are whole numbers up to ${vocabSize - 1}; decode with the tokenizer that encoded`,
  });
}

/** The added tokens that only look like stand-ins, as "café" does. */
function literalIds({ added, merges, listedSize }: Model): Set<number> {
  const isOrdinary = (id: number, content: string): boolean =>
    id < listedSize && (content.length === 1 || merges.includes(id));
  const literal = added.filter(
    ({ id, content }) => /[^ -~]/.test(content) && !isOrdinary(id, content),
  );
  return new Set(literal.map(({ id }) => id));
}
