import { PairmillError, type TiktokenOptions, Tokenizer } from "@pairmill/core";
import { readGpt2, readHuggingFace, tokenizerOf } from "@pairmill/core/internal";
import { isFile } from "../../storage/is-file.ts";
import {
  folderOf,
  joinLocation,
  nameOf,
  resolveLocation,
  showLocation,
} from "../../storage/location.ts";
import { readWhole } from "../../storage/read-whole.ts";
import { withPinnedRevisions } from "../../storage/revisions.ts";
import { storageFor } from "../../storage/storage-for.ts";
import { checkRoomToLoad } from "../run/memory.ts";
import type { RunOptions } from "../run-options.ts";
import { readCompanions } from "./companions.ts";
import { looksLikePieces, PIECE_FILE, readPieces, withPiecesBeside } from "./piece-files.ts";

/** What a folder is searched for, in order. */
export const MAIN_FILES: string[] = [
  "tokenizer.json",
  "tokenizer.tiktoken",
  "vocab.json",
  "encoder.json",
  PIECE_FILE,
];
/** A base64 token and its rank. Llama 3 ships these lines as `tokenizer.model`. */
const TIKTOKEN_START = /^[A-Za-z0-9+/]+=* \d+\r?\n/;
const GPT2_PAIRS = [
  ["vocab.json", "merges.txt"],
  ["encoder.json", "vocab.bpe"],
];
const HINT = "give a tokenizer.json or its folder, or hf://OWNER/NAME for one on the Hub";

/**
 * Loads a tokenizer from a folder or a file: `tokenizer.json`, GPT-2's `vocab.json` with
 * `merges.txt`, a `.tiktoken` file or a SentencePiece `.model`. The files beside it mean what they
 * do to `transformers`. The path may be a URL, or `hf://OWNER/NAME[@REVISION]` for a model on the
 * Hugging Face Hub.
 *
 * @param options What a `.tiktoken` file does not say, unless a `tiktoken.json` beside it does.
 * The pattern also serves a `vocab.json` of no known class. Warnings go to `onProgress`. A file
 * that `memory` has no room for is refused before it is read.
 * @example
 * ```ts
 * const tokenizer = await loadTokenizer("out");
 * ```
 */
export async function loadTokenizer(
  path: string,
  options: TiktokenOptions & Pick<RunOptions, "onProgress" | "memory"> = {},
): Promise<Tokenizer> {
  return withPinnedRevisions(() => loadFrom(resolveLocation(path), options));
}

async function loadFrom(
  location: string,
  options: TiktokenOptions & Pick<RunOptions, "onProgress" | "memory">,
): Promise<Tokenizer> {
  const file = await mainFile(location);
  try {
    if (options.memory !== undefined) {
      const [{ size }] = await storageFor(file).list(file, { skip: () => true, isOptional: true });
      checkRoomToLoad(size, file.endsWith(".json"), options.memory);
    }
    return await readTokenizer(file, file !== location, options);
  } catch (cause) {
    if (!(cause instanceof PairmillError) || cause.code === "READ_FAILED") throw cause;
    const { code, message, hint } = cause;
    throw new PairmillError(code, `${showLocation(file)}: ${message}`, { hint, cause });
  }
}

/** The main file of the tokenizer in a folder, if it holds one. */
export async function tokenizerIn(folder: string): Promise<string | undefined> {
  for (const name of MAIN_FILES) {
    if (await isFile(joinLocation(folder, name))) return joinLocation(folder, name);
  }
  return undefined;
}

async function mainFile(location: string): Promise<string> {
  const file = (await isFile(location)) ? location : await tokenizerIn(location);
  if (file !== undefined) return file;
  // The search took a refusal for absence. This reports the refusal, if there was one.
  await storageFor(location).list(location, { skip: () => true });
  const isFolder = await storageFor(location).isFolder?.(location);
  const problem = isFolder ? "no tokenizer in this folder" : "no such file or folder";
  throw new PairmillError("INPUT_NOT_FOUND", `${showLocation(location)}: ${problem}`, {
    hint: HINT,
  });
}

async function readTokenizer(
  file: string,
  isOfFolder: boolean,
  options: TiktokenOptions & Pick<RunOptions, "onProgress">,
): Promise<Tokenizer> {
  const beside = async (name: string): Promise<string | undefined> => {
    const location = joinLocation(folderOf(file), name);
    return (await isFile(location)) ? readText(location) : undefined;
  };
  const pair = GPT2_PAIRS.find((names) => names.includes(nameOf(file)));
  const [vocab, merges] = await Promise.all(pair?.map(beside) ?? []);
  if (vocab !== undefined && merges !== undefined) {
    return tokenizerOf(
      readGpt2(vocab, merges, await readCompanions(folderOf(file), beside), options),
    );
  }
  if (pair) {
    const message = `${pair[vocab === undefined ? 0 : 1]} is not beside it`;
    throw new PairmillError("INPUT_NOT_FOUND", message, { hint: "put both files in one folder" });
  }
  const bytes = await readBytes(file);
  const text = new TextDecoder().decode(bytes);
  if (file.endsWith(".tiktoken") || TIKTOKEN_START.test(text)) {
    const json = (await beside(`${nameOf(file)}.json`)) ?? (await beside("tiktoken.json"));
    return Tokenizer.fromTiktoken(text, tiktokenOptions(json, options));
  }
  const unused = options.pattern ? "pattern" : options.regex && "regex";
  if (unused) {
    const message = `\`${unused}\` does not apply to ${showLocation(file)}, which says how it splits text`;
    options.onProgress?.({ type: "warning", message });
  }
  const withCompanions = async (json: string | object): Promise<Tokenizer> =>
    tokenizerOf(readHuggingFace(json, await readCompanions(folderOf(file), beside)));
  const isJson = text.trimStart().startsWith("{");
  if (!looksLikePieces(bytes) && (isJson || !/\.model(\.\w+)?$/.test(file))) {
    if (!isJson && !file.endsWith(".json")) throw notATokenizer(text);
    return withPieceFile(await withCompanions(text), file, options);
  }
  // A file that is named gives SentencePiece's ids, and a folder those of `transformers`.
  const pieces = await readPieces(bytes);
  if (!isOfFolder || (await beside("tokenizer_config.json")) === undefined) return pieces;
  return withPieceFile(await withCompanions(pieces.toJSON()), file, options);
}

function notATokenizer(text: string): PairmillError {
  const problem = text.startsWith("GGUF")
    ? "Pairmill writes GGUF files, and does not load them"
    : "this is in none of the formats of a tokenizer";
  return new PairmillError("INVALID_TOKENIZER", problem, { hint: HINT });
}

async function withPieceFile(
  tokenizer: Tokenizer,
  file: string,
  { onProgress }: Pick<RunOptions, "onProgress">,
): Promise<Tokenizer> {
  const location = joinLocation(folderOf(file), PIECE_FILE);
  const bytes = await pieceFileAt(location);
  return bytes ? withPiecesBeside(tokenizer, bytes, location, onProgress) : tokenizer;
}

/** Undefined unless a SentencePiece model is there. Llama 3 has tiktoken's ranks under that name. */
export async function pieceFileAt(location: string): Promise<Uint8Array | undefined> {
  const bytes = (await isFile(location)) ? await readBytes(location) : undefined;
  return bytes && looksLikePieces(bytes) ? bytes : undefined;
}

function tiktokenOptions(json: string | undefined, given: TiktokenOptions): TiktokenOptions {
  if (json === undefined) return given;
  try {
    const { pat_str: regex, special_tokens: specials } = JSON.parse(json);
    const hasPattern = given.pattern !== undefined || given.regex !== undefined;
    return {
      ...given,
      regex: hasPattern ? given.regex : regex,
      specials: given.specials ?? specials,
    };
  } catch (cause) {
    throw new PairmillError("INVALID_TOKENIZER", "the tiktoken.json beside it is malformed", {
      hint: "export the tokenizer again, or remove that file and pass `pattern`",
      cause,
    });
  }
}

export async function readText(location: string): Promise<string> {
  return new TextDecoder().decode(await readBytes(location));
}

function readBytes(location: string): Promise<Uint8Array> {
  return readWhole(storageFor(location).get(location));
}
