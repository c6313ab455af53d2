import type {
  CharacterClassElementNode,
  CharacterClassNode,
  CharacterSetNode,
} from "oniguruma-parser/parser";
import { longFoldIn, withAllCases } from "./case-folding.ts";
import { type CharSet, complement, intersection, range, union } from "./char-set.ts";
import { anyOf, bareWordSet, namedSet } from "./named-sets.ts";
import { longFoldError, unsupported } from "./unsupported.ts";

export const LINE_FEED = range(0x0a);

/** What `[...]` matches. Other cases are added to the whole class, before it is negated. */
export function bracketSet(node: CharacterClassNode, ignoreCase: boolean): CharSet {
  let set = contentsOf(node);
  if (ignoreCase) {
    const longFold = node.negate ? undefined : longFoldIn(set);
    if (longFold) throw longFoldError(longFold);
    set = withAllCases(set);
  }
  return node.negate ? complement(set) : set;
}

/** What an escape such as `\d` or `\p{L}` matches. Ignoring case does not change it. */
export function escapeSet(node: CharacterSetNode, place: "bare" | "bracketed"): CharSet {
  const isWord = node.kind === "word" || (node.kind === "posix" && node.value === "word");
  const set = isWord && place === "bare" ? bareWordSet() : positiveSet(node);
  return node.negate ? complement(set) : set;
}

function contentsOf(node: CharacterClassNode): CharSet {
  const sets = node.body.map(elementSet);
  return node.kind === "union" ? union(sets) : intersection(sets);
}

function elementSet(node: CharacterClassElementNode): CharSet {
  switch (node.type) {
    case "Character":
      return range(node.value);
    case "CharacterClassRange":
      return range(node.min.value, node.max.value);
    case "CharacterClass":
      return bracketSet(node, false);
    case "CharacterSet":
      return escapeSet(node, "bracketed");
  }
}

function positiveSet(node: CharacterSetNode): CharSet {
  switch (node.kind) {
    case "any":
    case "digit":
    case "space":
    case "word":
      return anyOf(node.kind);
    case "hex":
      return anyOf("xdigit");
    case "dot":
      return complement(LINE_FEED);
    case "newline":
      return LINE_FEED;
    case "text_segment":
      throw unsupported(
        "\\X (a grapheme cluster)",
        "write \\P{M}\\p{M}* for a character with marks",
      );
    case "posix":
      return node.value === "punct" ? anyOf("p", "s") : anyOf(node.value);
    case "property": {
      const set = namedSet(node.value);
      if (set) return set;
      throw unsupported(
        `the property \\p{${node.value}}`,
        "name a general category such as \\p{Lu} or a script such as \\p{Han}, or list the ranges",
      );
    }
  }
}
