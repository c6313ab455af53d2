import fc from "fast-check";

/** Pieces of text at the edges of the patterns and of normalization, in groups of equal weight. */
const GROUPS = [
  // Lower case, upper and title case, and caseless letters, of one to four bytes
  [..."aestdmlrvéſßяἀ𐐨", "the", "word"],
  [..."AESTDMLRVÉİЯǅẞ𐐀", "\u212a", "HTTP", "Camel"],
  [..."ªʰא中あー한ก𠀀", "漢字"],
  // Marks, also after punctuation and spaces
  [..."\u0301\u0323\u0338\u0345\u093e\u094d\u20dd\u3099\ufe0f\u{1d165}", "!\u0301", " \u0301"],
  [..."019²½٣Ⅷ１𝟗", "12", "345", "6789", "1234567"],
  [" ", " ", " ", "  ", "   ", "\t"],
  [..."\t\v\f\u0085\u00a0\u1680\u2000\u2003\u2028\u2029\u202f\u3000"],
  ["\n", "\n", "\r", "\r\n", "\n\n", " \n", "\n ", "\n/", "!\n/", ".\r\n//", "/"],
  ["'", "''", "'s", "'S", "'ſ", "'t", "'T", "'re", "'rE", "'Ve", "'m", "'ll", "'LL", "'l", "'d"],
  [...'!.,-_=<>|/\\"’。，€😀', "...", "👩‍👩‍👧"],
  // Not white space, though some libraries think so; controls; private and unassigned
  [..."\0\x1c\x1f\x7f\u00ad\u180e\u200b\ufeff\ufffd\ue000\u0378\u{10ffff}"],
  // Changed by normalization
  [..."¨ŉﬁ…™㈠＇／ｶﾞ\u0344\u0958\u0f73\u1100\u1161\u11a8\u2126\u2adc가", "e\u0301", "=\u0338"],
  // Assigned after Unicode 9, in Unicode 16, and after it
  [..."\u1df6\u32ff\u{11935}\u{11930}\u{1fbf0}\u1c89\u0897\u{10d40}\u{1ccf0}\u088f\u{323b0}"],
];

const piece = fc.oneof(...GROUPS.map((group) => fc.constantFrom(...group)));
const run = fc.tuple(piece, fc.integer({ min: 2, max: 40 })).map(([text, n]) => text.repeat(n));
const anyChar = fc.string({ unit: "binary", minLength: 1, maxLength: 1 });

/** Well-formed strings that are rich in edge cases. */
export const awkwardText: fc.Arbitrary<string> = fc
  .array(fc.oneof({ arbitrary: piece, weight: 30 }, run, anyChar), { maxLength: 40, size: "max" })
  .map((pieces) => pieces.join(""));
