import { quoteBytes } from "../readable.ts";
import { idsOf, type Model } from "../tokenizer/model.ts";
import { partsOf } from "../tokenizer/parts.ts";
import { essentialIds } from "../tokenizer/subset.ts";
import { TokenBytes } from "../tokenizer/token-bytes.ts";
import { charLength, validCodePointAt } from "../unicode/utf8.ts";

/**
 * The tokens that a model will learn badly, as lists of rising ids. A token may be in several. The
 * alphabet and the added tokens are in none.
 */
export interface AuditLists {
  /** Its own bytes do not encode to it, so no text does. */
  unreachable: number[];
  /** It never occurs in the text. */
  unused: number[];
  /** It occurs, but less often than `minUses`. */
  rare: number[];
  /** It occurs, but in fewer documents than `minDocuments`. */
  fewDocuments: number[];
  /** It is not valid UTF-8. */
  partialCharacters: number[];
  /** Each token that is in any of those lists. `text` is in quotes, with escapes. */
  listed: { id: number; text: string; uses: number; documents: number }[];
}

/** For each id: how often some text has it, and in how many documents. */
export interface Usage {
  uses: Float64Array;
  documents: Float64Array;
}

export function auditLists(
  model: Model,
  { uses, documents }: Usage,
  { minUses, minDocuments }: { minUses: number; minDocuments: number },
): AuditLists {
  const [essential, parts, bytes] = [essentialIds(model), partsOf(model), new TokenBytes(model)];
  const ids = idsOf(model).filter((id) => !essential.has(id));
  const isWholeWord = (id: number): boolean =>
    model.ignoreMerges && bytes.lengthOf(id) > 0 && !bytes.literal.has(id);
  const lists = {
    unreachable: ids.filter((id) => !parts.has(id) && !isWholeWord(id)),
    unused: ids.filter((id) => uses[id] === 0),
    rare: ids.filter((id) => uses[id] > 0 && uses[id] < minUses),
    fewDocuments: ids.filter((id) => uses[id] > 0 && documents[id] < minDocuments),
    partialCharacters: ids.filter((id) => !isUtf8(bytes.of(id))),
  };
  const flagged = new Set(Object.values(lists).flat());
  const listed = ids
    .filter((id) => flagged.has(id))
    .map((id) => ({
      id,
      text: quoteBytes(bytes.of(id)),
      uses: uses[id],
      documents: documents[id],
    }));
  return { ...lists, listed };
}

function isUtf8(bytes: Uint8Array): boolean {
  for (let at = 0; at < bytes.length; at += charLength(bytes[at])) {
    if (validCodePointAt(bytes, at) < 0) return false;
  }
  return true;
}
