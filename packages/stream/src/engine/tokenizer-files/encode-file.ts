import { type EncodeOptions, PairmillError, type Tokenizer } from "@pairmill/core";
import { createByteDecoder, formatCount } from "@pairmill/core/internal";
import { resolveLocation, STDIN, showLocation } from "../../storage/location.ts";
import { pipeBytes } from "../../storage/pipe-bytes.ts";
import { readWhole } from "../../storage/read-whole.ts";
import { storageFor } from "../../storage/storage-for.ts";
import type { RunEvent } from "../run/events.ts";
import { droppedTextWarnings } from "./dropped-text.ts";

/** White space, and the punctuation of a list pasted from Python or JSON. */
const BETWEEN_IDS = /[\s,[\]]+/;
const MAX_SHOWN_CHARS = 20;

/**
 * The ids of a UTF-8 file, or of stdin (`-`), taken as one text with every byte kept. The text is
 * held in memory. `onProgress` is warned of any text that has no ids.
 */
export async function encodeFile(
  tokenizer: Tokenizer,
  input: string,
  options: EncodeOptions & { onProgress?(event: RunEvent): void } = {},
): Promise<Uint32Array> {
  const location = resolveLocation(input);
  const text = await readWhole(bytesOf(location));
  try {
    const ids = tokenizer.encode(text, options);
    for (const notice of droppedTextWarnings(tokenizer)) options.onProgress?.(notice);
    return ids;
  } catch (cause) {
    if (!(cause instanceof PairmillError)) throw cause;
    const { code, message } = cause;
    const hint = code === "INVALID_TEXT" ? "convert it to UTF-8, as iconv does" : cause.hint;
    throw new PairmillError(code, `${showLocation(location)}: ${message}`, { hint, cause });
  }
}

/** The exact bytes that the decimal ids in a file, or on stdin (`-`), stand for, as they are read. */
export async function* decodeFile(tokenizer: Tokenizer, input: string): AsyncGenerator<Uint8Array> {
  const location = resolveLocation(input);
  let position = 0;
  const toId = (word: string): number => {
    position++;
    const isNumber = /^\d+$/.test(word);
    if (isNumber && tokenizer.idToToken(Number(word)) !== undefined) return Number(word);
    const shown = word.length > MAX_SHOWN_CHARS ? `${word.slice(0, MAX_SHOWN_CHARS)}…` : word;
    const problem = isNumber
      ? `id ${shown} is not in the vocabulary`
      : `${JSON.stringify(shown)} is not an id`;
    const place = `${showLocation(location)}, item ${formatCount(position)}`;
    throw new PairmillError("INVALID_ID", `${place}: ${problem}`, {
      hint: `give whole numbers up to ${tokenizer.vocabSize - 1}, as \`pairmill encode\` prints them`,
    });
  };
  const decoder = createByteDecoder(tokenizer);
  for await (const words of wordsOf(bytesOf(location))) {
    yield decoder.push(words.filter((word) => word !== "").map(toId));
  }
  const rest = decoder.flush();
  if (rest.length > 0) yield rest;
}

async function* wordsOf(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string[]> {
  const decoder = new TextDecoder();
  let unfinished = "";
  for await (const chunk of chunks) {
    const words = (unfinished + decoder.decode(chunk, { stream: true })).split(BETWEEN_IDS);
    // What is longer than any id need not be waited for.
    unfinished = words[words.length - 1].length > MAX_SHOWN_CHARS ? "" : (words.pop() ?? "");
    yield words;
  }
  yield [unfinished + decoder.decode()];
}

async function* bytesOf(location: string): AsyncGenerator<Uint8Array> {
  if (location === STDIN || location === "/dev/stdin") return yield* pipeBytes(STDIN);
  const storage = storageFor(location);
  const [file] = await storage.list(location, { skip: () => true });
  yield* file?.version === "" ? pipeBytes(location) : storage.get(location);
}
