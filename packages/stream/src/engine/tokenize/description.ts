// NAME.EXT.json, which describes the token files. docs/formats.md has both versions.

import { createHash } from "node:crypto";
import type { Tokenizer } from "@pairmill/core";
import { nameOf } from "../../storage/location.ts";
import type { Encoding } from "../encode/encoding-thread.ts";
import type { Dtype } from "../encode/id-writer.ts";
import type { WrittenFile } from "./journal.ts";
import type { TokenFileNames } from "./token-files.ts";

/** What `NAME.bin.json` or `NAME.npy.json` holds for one file of ids in the `raw` layout. */
export interface TokensDescription {
  format: "pairmill-tokens";
  version: 1;
  /** The names of the other two files, which lie beside this one. */
  files: { ids: string; offsets: string };
  /** Of the ids. Offsets are uint64, and all numbers are little-endian. */
  dtype: Dtype;
  tokens: number;
  documents: number;
  /** Of the text. */
  bytes: number;
  /** The id that ends every document, if one was appended. */
  eosId: number | null;
  /** The id that begins every document, if one was prepended. */
  bosId?: number;
  vocabSize: number;
  /** Of the tokenizer as Pairmill writes its `tokenizer.json`. */
  tokenizerSha256: string;
}

/** What all the files of one description share. */
export type IdFormat = Pick<
  TokensDescription,
  "dtype" | "eosId" | "bosId" | "vocabSize" | "tokenizerSha256"
>;

/** This writes the whole tokenizer to hash it, which takes a while for a large one. */
export function idFormat(tokenizer: Tokenizer, { dtype, bosId, eosId }: Encoding): IdFormat {
  const json = tokenizer.toFiles()["tokenizer.json"];
  const tokenizerSha256 = createHash("sha256").update(json).digest("hex");
  return {
    dtype,
    eosId,
    bosId: bosId ?? undefined,
    vocabSize: tokenizer.vocabSize,
    tokenizerSha256,
  };
}

export function describeFiles(
  names: TokenFileNames,
  { dtype, eosId, bosId, vocabSize, tokenizerSha256 }: IdFormat,
  files: readonly WrittenFile[],
  bytes: number,
): Uint8Array {
  const { layout, isOneFile } = names;
  const [tokens, documents] = [sumOf(files, "tokens"), sumOf(files, "documents")];
  const [ids, offsets] = names.withCompanions(names.output).map(nameOf);
  const listing =
    layout === "raw" && isOneFile
      ? { version: 1, files: { ids, offsets } }
      : { version: 2, layout, files };
  const facts = { dtype, tokens, documents, bytes, eosId, bosId, vocabSize, tokenizerSha256 };
  return Buffer.from(
    `${JSON.stringify({ format: "pairmill-tokens", ...listing, ...facts }, null, 2)}\n`,
  );
}

export function sumOf(files: readonly WrittenFile[], member: "tokens" | "documents"): number {
  return files.reduce((sum, file) => sum + file[member], 0);
}
