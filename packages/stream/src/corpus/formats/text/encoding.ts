import type { ReadSettings } from "../../documents/options.ts";

export interface TextEncoding {
  encoding: string;
  bomBytes: number;
}

const BYTE_ORDER_MARKS = { "utf-8": "efbbbf", "utf-16le": "fffe", "utf-16be": "feff" };

const REPLACEMENT = "\uFFFD";
/** How the encodings that have a U+FFFD spell it. In any other, it can only stand for an error. */
const REPLACEMENT_SPELLINGS: Record<string, Uint8Array | undefined> = {
  "utf-16le": Uint8Array.of(0xfd, 0xff),
  "utf-16be": Uint8Array.of(0xff, 0xfd),
  gb18030: Uint8Array.of(0x84, 0x31, 0xa4, 0x37),
  gbk: Uint8Array.of(0x84, 0x31, 0xa4, 0x37),
};
const NEVER_UTF8 = Uint8Array.of(0xff);

/** The encoding that a byte-order mark or else the user declares. */
export function encodingOf(
  head: Uint8Array,
  settings: Pick<ReadSettings, "encoding">,
): TextEncoding {
  const start = Buffer.from(head.subarray(0, 3)).toString("hex");
  for (const [encoding, mark] of Object.entries(BYTE_ORDER_MARKS)) {
    if (start.startsWith(mark)) return { encoding, bomBytes: mark.length / 2 };
  }
  return { encoding: settings.encoding ?? "utf-8", bomBytes: 0 };
}

/**
 * A stream as UTF-8, without its byte-order mark. What cannot be decoded becomes a byte that is
 * not UTF-8 either, so that `onError` works in one way for every encoding.
 */
export async function* toUtf8(
  chunks: AsyncIterable<Uint8Array>,
  { encoding, bomBytes }: TextEncoding,
): AsyncGenerator<Uint8Array> {
  if (encoding !== "utf-8") return yield* decode(chunks, encoding);
  let toDrop = bomBytes;
  for await (const chunk of chunks) {
    yield chunk.subarray(toDrop);
    toDrop = Math.max(0, toDrop - chunk.length);
  }
}

async function* decode(
  chunks: AsyncIterable<Uint8Array>,
  encoding: string,
): AsyncGenerator<Uint8Array> {
  const decoder = new TextDecoder(encoding);
  const spelling = REPLACEMENT_SPELLINGS[encoding];
  // A spelling may have begun in the chunk before.
  let tail = Buffer.alloc(0);
  for await (const chunk of chunks) {
    const bytes = Buffer.concat([tail, chunk]);
    let done = tail.length;
    const decodeTo = (end: number): string => {
      const text = decoder.decode(bytes.subarray(done, end), { stream: true });
      done = end;
      return text;
    };
    let at = spelling ? bytes.indexOf(spelling) : -1;
    for (; spelling && at >= 0; at = bytes.indexOf(spelling, at + 1)) {
      // The file's own U+FFFD is one that comes out with the last byte of its spelling.
      yield withErrorsMarked(decodeTo(at + spelling.length - 1));
      const text = decodeTo(done + 1);
      yield withErrorsMarked(text.replace(/\uFFFD$/, ""));
      if (text.endsWith(REPLACEMENT)) yield Buffer.from(REPLACEMENT);
    }
    yield withErrorsMarked(decodeTo(bytes.length));
    if (spelling) tail = bytes.subarray(1 - spelling.length);
  }
  yield withErrorsMarked(decoder.decode());
}

function withErrorsMarked(text: string): Uint8Array {
  const parts = text.split(REPLACEMENT).flatMap((part) => [NEVER_UTF8, Buffer.from(part)]);
  return parts.length === 2 ? parts[1] : Buffer.concat(parts.slice(1));
}
