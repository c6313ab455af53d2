import type { TextEncoding } from "./encoding.ts";

const REPLACEMENT = "\uFFFD";
const NEVER_UTF8 = Uint8Array.of(0xff);

/** The encodings in which a file can hold a U+FFFD of its own, and how they spell it. */
const REPLACEMENT_SPELLINGS: Record<string, Uint8Array | undefined> = {
  "utf-16le": Uint8Array.of(0xfd, 0xff),
  "utf-16be": Uint8Array.of(0xff, 0xfd),
  gb18030: Uint8Array.of(0x84, 0x31, 0xa4, 0x37),
  gbk: Uint8Array.of(0x84, 0x31, 0xa4, 0x37),
};

/**
 * A stream as UTF-8, without its byte-order mark. What cannot be decoded becomes a byte that is
 * not UTF-8 either, so that one piece of code handles the bad bytes of every encoding.
 */
export async function* toUtf8(
  chunks: AsyncIterable<Uint8Array>,
  { encoding, bomBytes }: TextEncoding,
): AsyncGenerator<Uint8Array> {
  const converter = encoding === "utf-8" ? undefined : new Converter(encoding);
  let toDrop = bomBytes;
  for await (const chunk of chunks) {
    const text = chunk.subarray(toDrop);
    toDrop -= chunk.length - text.length;
    yield converter ? converter.convert(text) : text;
  }
  if (converter) yield converter.finish();
}

class Converter {
  readonly #decoder: TextDecoder;
  readonly #spelling: Uint8Array | undefined;
  /** The last bytes decoded, in which a spelling of U+FFFD may have begun. */
  #tail: Uint8Array = new Uint8Array(0);

  constructor(encoding: string) {
    this.#decoder = new TextDecoder(encoding, { ignoreBOM: true });
    this.#spelling = REPLACEMENT_SPELLINGS[encoding];
  }

  convert(chunk: Uint8Array): Uint8Array {
    const spelling = this.#spelling;
    if (!spelling) return encode([this.#decode(chunk)]);
    const bytes = Buffer.concat([this.#tail, chunk]);
    // Decoded text, broken at each real U+FFFD: one that the last byte of its spelling brings out.
    const runs = [""];
    let done = this.#tail.length;
    for (let at = bytes.indexOf(spelling); at >= 0; at = bytes.indexOf(spelling, at + 1)) {
      const last = at + spelling.length - 1;
      const before = this.#decode(bytes.subarray(done, last));
      done = last + 1;
      const after = this.#decode(bytes.subarray(last, done));
      const isReal = after.endsWith(REPLACEMENT);
      runs[runs.length - 1] += before + (isReal ? after.slice(0, -1) : after);
      if (isReal) runs.push("");
    }
    runs[runs.length - 1] += this.#decode(bytes.subarray(done));
    this.#tail = bytes.subarray(1 - spelling.length);
    return encode(runs);
  }

  finish(): Uint8Array {
    return encode([this.#decoder.decode()]);
  }

  #decode(bytes: Uint8Array): string {
    return this.#decoder.decode(bytes, { stream: true });
  }
}

/** Joins runs with a real U+FFFD. Those inside a run mark errors. */
function encode(runs: string[]): Uint8Array {
  const parts: Uint8Array[] = [];
  for (const [index, run] of runs.entries()) {
    if (index > 0) parts.push(Buffer.from(REPLACEMENT));
    for (const text of run.split(REPLACEMENT)) parts.push(Buffer.from(text), NEVER_UTF8);
    parts.pop();
  }
  return parts.length === 1 ? parts[0] : Buffer.concat(parts);
}
