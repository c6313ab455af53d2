import type { Tokenizer } from "@pairmill/core";
import {
  checkOptions,
  encodeUtf8,
  invalidOption,
  modelOf,
  postProcessingOf,
} from "@pairmill/core/internal";
import { checkWritable } from "../../storage/check-writable.ts";
import { isFile } from "../../storage/is-file.ts";
import { joinLocation, nameOf, resolveLocation, showLocation } from "../../storage/location.ts";
import { putTogether } from "../../storage/put-together.ts";
import { storageFor } from "../../storage/storage-for.ts";
import type { RunOptions } from "../run-options.ts";
import { writeGguf } from "./gguf-file.ts";
import { ID_LISTS, idLists, outdatedLists } from "./id-lists.ts";
import { EXPORT_OPTIONS, type ExportFormat } from "./options.ts";
import { PIECE_FILE, piecesBeside, writePieces } from "./piece-files.ts";
import { setAsideOverruling, setAsidePieces } from "./set-aside.ts";

const GGUF_FILE = "tokenizer.gguf";
const FILE_NAMES = ["tokenizer.json", "tokenizer_config.json", ...ID_LISTS, PIECE_FILE];

/**
 * Writes a tokenizer's files into a folder, which is made if need be. Each appears whole, and a
 * disk that fills up leaves the earlier ones as they were. For `tiktoken`, the path may be
 * `NAME.tiktoken`, and then `NAME.tiktoken.json` goes beside it. For `sentencepiece` and
 * `gguf` it is the file. Under `hf`, a tokenizer that was trained or loaded with one gets `tokenizer.model` too.
 *
 * Given the `base` that it extends, `new_tokens.json` lists each new id with its old ids. Given the
 * `oldIds` that `prune` returned, `kept_tokens.json` holds them.
 *
 * What is written is what loads: an older file in the folder that would overrule the new ones, such
 * as `chat_template.jinja`, is renamed to `NAME.old`, with a warning to `onProgress`.
 *
 * @param options The `format` is `hf` by default. With `inexact`, a GGUF file is written even if
 * llama.cpp would give other ids.
 * @returns The locations of the files, the main one first.
 * @example
 * ```ts
 * await saveTokenizer(tokenizer, "out"); // out/tokenizer.json, out/tokenizer_config.json
 * ```
 */
export async function saveTokenizer(
  tokenizer: Tokenizer,
  path: string,
  options: {
    format?: ExportFormat;
    base?: Tokenizer;
    oldIds?: readonly number[];
    inexact?: boolean;
  } & Pick<RunOptions, "onProgress"> = {},
): Promise<string[]> {
  const { base } = options;
  const { format } = checkOptions(EXPORT_OPTIONS, { format: options.format ?? "hf" });
  const output = resolveLocation(path);
  checkInexact(format, options.inexact);
  if (format === "sentencepiece") {
    const bytes = await writePieces(tokenizer);
    warnOfLostTemplate(tokenizer, format, options.onProgress);
    return saveBinary(bytes, output, PIECE_FILE);
  }
  if (format === "gguf") return saveBinary(await writeGguf(tokenizer, options), output, GGUF_FILE);
  const lists = idLists(tokenizer, options);
  const isOneFile = Object.keys(lists).length === 0 && isOutputFile(output, format);
  const texts = tokenizer.toFiles(format);
  if (format === "tiktoken") warnOfLostTemplate(tokenizer, format, options.onProgress);
  const written = { ...texts, ...lists };
  const files = Object.entries(written).map(([name, text], index) => ({
    location: isOneFile ? [output, `${output}.json`][index] : joinLocation(output, name),
    content: [encodeUtf8(text)],
  }));
  const pieces = format === "hf" ? await piecesBeside(tokenizer, options.onProgress) : undefined;
  if (pieces) files.push({ location: joinLocation(output, PIECE_FILE), content: [pieces] });
  const outdated = format === "hf" ? await outdatedLists(output, written, base) : [];
  await putTogether(files);
  for (const location of outdated) await storageFor(output).delete(location);
  const renamed = isOneFile ? [] : await setAsideOverruling(output, format, texts);
  if (format === "hf" && !pieces) renamed.push(...(await setAsidePieces(output)));
  if (renamed.length > 0) {
    options.onProgress?.({
      type: "warning",
      message: `older files in ${showLocation(output)} would overrule the new tokenizer, so they are now ${renamed.map(nameOf).join(", ")}`,
      hint: "delete them if they are not needed",
    });
  }
  const gguf = joinLocation(output, GGUF_FILE);
  if (format === "hf" && (await isFile(gguf))) {
    const message = `${showLocation(gguf)} is from an earlier export, and was not updated`;
    options.onProgress?.({ type: "warning", message, hint: "export to gguf again, or delete it" });
  }
  return files.map(({ location }) => location);
}

export function checkInexact(format: ExportFormat, inexact: boolean | undefined): void {
  if (inexact && format !== "gguf")
    throw invalidOption("`inexact` is only for gguf", "leave it out");
}

/** Those libraries leave BOS and EOS to their caller, so their files have no place for them. */
function warnOfLostTemplate(
  tokenizer: Tokenizer,
  format: ExportFormat,
  warn: RunOptions["onProgress"],
): void {
  const { template } = postProcessingOf(modelOf(tokenizer).pipeline);
  const ids = template.filter((part) => part !== "text");
  if (ids.length === 0) return;
  const tokens = ids.map((id) => JSON.stringify(tokenizer.idToToken(id))).join(" and ");
  const message = `the post-processor adds ${tokens} to each text, which a ${format} file cannot say`;
  warn?.({ type: "warning", message, hint: "have the program that encodes do so" });
}

/** Writes a format of one file. In a folder that exists, the file gets its usual name. */
async function saveBinary(bytes: Uint8Array, output: string, name: string): Promise<string[]> {
  const isFolder = await storageFor(output).isFolder?.(output);
  const location = isFolder ? joinLocation(output, name) : output;
  if (location.endsWith(".json")) {
    throw invalidOption(`${showLocation(location)} would not be JSON`, `name it like ${name}`);
  }
  await putTogether([{ location, content: [bytes] }]);
  return [location];
}

/** Whether the path names a file, and not the folder of the format's files. */
export function isOutputFile(path: string, format: ExportFormat): boolean {
  if (format === "tiktoken") return path.endsWith(".tiktoken");
  return format === "sentencepiece" || format === "gguf";
}

/**
 * Fails now if {@link saveTokenizer} could not write to this folder after a long run. It changes
 * nothing.
 *
 * @returns The folder and its files: what a run should `exclude` from its inputs.
 * @example
 * ```ts
 * const exclude = await checkTokenizerOutput("out");
 * const { tokenizer } = await trainCorpus(["."], { exclude });
 * await saveTokenizer(tokenizer, "out");
 * ```
 */
export async function checkTokenizerOutput(folder: string): Promise<string[]> {
  await checkWritable(folder, "folder");
  const location = resolveLocation(folder);
  const files = FILE_NAMES.map((name) => joinLocation(location, name));
  for (const file of files) await checkWritable(file, "file");
  return [location, ...files];
}
