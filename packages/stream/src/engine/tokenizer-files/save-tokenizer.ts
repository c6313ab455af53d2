import type { Tokenizer } from "@pairmill/core";
import { encodeUtf8 } from "@pairmill/core/internal";
import { checkWritable } from "../../storage/check-writable.ts";
import { joinLocation, nameOf, resolveLocation, showLocation } from "../../storage/location.ts";
import { putTogether } from "../../storage/put-together.ts";
import { storageFor } from "../../storage/storage-for.ts";
import type { RunOptions } from "../run-options.ts";
import { ID_LISTS, idLists, outdatedLists } from "./id-lists.ts";
import type { ExportFormat } from "./options.ts";
import { PIECE_FILE, piecesBeside, writePieces } from "./piece-files.ts";
import { setAsideOverruling, setAsidePieces } from "./set-aside.ts";

const FILE_NAMES = ["tokenizer.json", "tokenizer_config.json", ...ID_LISTS, PIECE_FILE];

/**
 * Writes a tokenizer's files into a folder, which is made if need be. Each appears whole, and a
 * disk that fills up leaves the earlier ones as they were. For `tiktoken`, the path may be
 * `NAME.tiktoken`, and then `NAME.tiktoken.json` goes beside it. For `sentencepiece` it is the
 * `.model` file. Under `hf`, a tokenizer that was trained or loaded with one gets `tokenizer.model` too.
 *
 * Given the `base` that it extends, `new_tokens.json` lists each new id with its old ids. Given the
 * `oldIds` that `prune` returned, `kept_tokens.json` holds them.
 *
 * What is written is what loads: an older file in the folder that would overrule the new ones, such
 * as `chat_template.jinja`, is renamed to `NAME.old`, with a warning to `onProgress`.
 *
 * @param options The `format` is `hf` by default.
 * @returns The locations of the files, the main one first.
 * @example
 * ```ts
 * await saveTokenizer(tokenizer, "out"); // out/tokenizer.json, out/tokenizer_config.json
 * ```
 */
export async function saveTokenizer(
  tokenizer: Tokenizer,
  path: string,
  options: { format?: ExportFormat; base?: Tokenizer; oldIds?: readonly number[] } & Pick<
    RunOptions,
    "onProgress"
  > = {},
): Promise<string[]> {
  const { format = "hf", base } = options;
  const output = resolveLocation(path);
  if (format === "sentencepiece") return [await savePieces(tokenizer, output)];
  const lists = idLists(tokenizer, options);
  const isOneFile = Object.keys(lists).length === 0 && isOutputFile(output, format);
  const texts = tokenizer.toFiles(format);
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
  return files.map(({ location }) => location);
}

async function savePieces(tokenizer: Tokenizer, output: string): Promise<string> {
  const isFolder = await storageFor(output).isFolder?.(output);
  const location = isFolder ? joinLocation(output, PIECE_FILE) : output;
  await putTogether([{ location, content: [await writePieces(tokenizer)] }]);
  return location;
}

/** Whether the path names a file, and not the folder of the format's files. */
export function isOutputFile(path: string, format: ExportFormat): boolean {
  return format === "sentencepiece" || (format === "tiktoken" && path.endsWith(".tiktoken"));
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
