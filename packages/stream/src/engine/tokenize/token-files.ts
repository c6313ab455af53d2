// The three files of a tokenized corpus: NAME.EXT, NAME.offsets.EXT and NAME.EXT.json.
import { PairmillError, type Tokenizer } from "@pairmill/core";
import { formatCount, invalidOption } from "@pairmill/core/internal";
import { resolveLocation, showLocation } from "../../storage/location.ts";
import { type Dtype, ID_ARRAYS } from "../encode/id-writer.ts";

/** What `NAME.bin.json` or `NAME.npy.json` holds. */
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
  vocabSize: number;
  /** Of the tokenizer as Pairmill writes its `tokenizer.json`. */
  tokenizerSha256: string;
}

/** Where the files of a tokenized corpus are. */
export interface TokenFiles {
  /** The `.bin` or `.npy`. */
  ids: string;
  /** Where each document starts among the ids. */
  offsets: string;
  /** The JSON file that holds a {@link TokensDescription}. */
  description: string;
}

export function tokenFiles(output: string): TokenFiles {
  const ids = resolveLocation(output);
  const offsets = ids.replace(/\.(bin|npy)$/i, ".offsets.$1");
  if (offsets !== ids) return { ids, offsets, description: `${ids}.json` };
  throw invalidOption(
    `cannot tell the format of ${showLocation(ids)}`,
    "name the output NAME.bin for raw ids, or NAME.npy for numpy",
  );
}

export function dtypeFor({ vocabSize }: Tokenizer, wanted: Dtype | null): Dtype {
  const all = Object.keys(ID_ARRAYS) as Dtype[];
  const wide = all.filter((dtype) => vocabSize <= 256 ** ID_ARRAYS[dtype].BYTES_PER_ELEMENT);
  const dtype = wanted ?? wide[0];
  if (wide.includes(dtype)) return dtype;
  throw new PairmillError(
    "INVALID_OPTION",
    `\`dtype: "${dtype}"\` cannot hold the id ${formatCount(vocabSize - 1)}`,
    { hint: `pass \`dtype: "${wide[0]}"\`, or leave it out` },
  );
}
