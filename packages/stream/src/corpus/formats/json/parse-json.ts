/** A string, which is passed over, or a number that only Python's `json` writes. */
const STRING_OR_CONSTANT = /"[^"\\]*(?:\\.[^"\\]*)*"|NaN|-?Infinity/g;
/** The spaces keep them from joining a neighbour. As in pandas, NaN is a missing value. */
const SPELLINGS: Record<string, string | undefined> = {
  NaN: " null ",
  Infinity: " 1e999 ",
  "-Infinity": " -1e999 ",
};

/** JSON as Python writes it. */
export function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    if (!mayHoldConstants(json)) throw error;
    return JSON.parse(json.replace(STRING_OR_CONSTANT, (token) => SPELLINGS[token] ?? token));
  }
}

export function mayHoldConstants(json: string): boolean {
  return /NaN|Infinity/.test(json);
}

/** Undefined for what is not JSON. */
export function parseOrSkip(bytes: Buffer): unknown {
  try {
    return parseJson(bytes.toString());
  } catch {
    return undefined;
  }
}
