// Files that were in a folder before a tokenizer was written there can overrule it when it is loaded.

import { isDeepStrictEqual } from "node:util";
import { PairmillError, type TokenizerFormat } from "@pairmill/core";
import { isFile } from "../../storage/is-file.ts";
import { joinLocation } from "../../storage/location.ts";
import { setAside } from "../../storage/set-aside.ts";
import { overrulingCompanions } from "./companions.ts";
import { loadTokenizer, MAIN_FILES, pieceFileAt } from "./load-tokenizer.ts";
import { PIECE_FILE } from "./piece-files.ts";

/**
 * Renames those files to `NAME.old`, unless the folder loads as `written` says even with them.
 * Returns their new locations.
 */
export async function setAsideOverruling(
  folder: string,
  format: TokenizerFormat,
  written: Record<string, string>,
): Promise<string[]> {
  const rank = MAIN_FILES.findIndex((name) => name in written);
  const names = MAIN_FILES.slice(0, rank);
  if ("tokenizer_config.json" in written) names.push(...(await overrulingCompanions(folder)));
  const present: string[] = [];
  for (const location of names.map((name) => joinLocation(folder, name))) {
    if (await isFile(location)) present.push(location);
  }
  if (present.length === 0 || (await loadsAs(folder, format, written))) return [];
  const renamed: string[] = [];
  for (const location of present) renamed.push(await setAside(location));
  return renamed;
}

/** Converters and slow tokenizers read a folder's SentencePiece model in place of its tokenizer.json. */
export async function setAsidePieces(folder: string): Promise<string[]> {
  const location = joinLocation(folder, PIECE_FILE);
  return (await pieceFileAt(location)) ? [await setAside(location)] : [];
}

async function loadsAs(folder: string, format: TokenizerFormat, written: object): Promise<boolean> {
  try {
    return isDeepStrictEqual((await loadTokenizer(folder)).toFiles(format), written);
  } catch (error) {
    if (error instanceof PairmillError && error.code !== "READ_FAILED") return false;
    throw error;
  }
}
