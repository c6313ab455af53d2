import { slug } from "oniguruma-parser/parser";
import { PROPERTIES } from "../unicode/properties.generated.ts";
import { type CharSet, charsOf, complement, range, union } from "./char-set.ts";

/** Oniguruma's own names, which it builds from Unicode's. */
const DERIVED = new Map<string, () => CharSet>([
  ["any", () => complement([])],
  ["assigned", () => complement(anyOf("cn"))],
  ["ascii", () => range(0, 0x7f)],
  ["alnum", () => anyOf("alpha", "nd")],
  ["blank", () => union([anyOf("zs"), charsOf("\t")])],
  ["graph", () => complement(anyOf("wspace", "cc", "cn", "cs"))],
  ["print", () => complement(anyOf("zl", "zp", "cc", "cn", "cs"))],
  ["space", () => anyOf("wspace")],
  ["word", () => anyOf("alpha", "m", "nd", "pc")],
  ["xdigit", () => charsOf("0123456789ABCDEFabcdef")],
]);

/** The Unicode 16 set that `\p{name}` means inside brackets, if it is supported. */
export function namedSet(name: string): CharSet | undefined {
  const key = slug(name);
  const row = PROPERTIES.find(([names]) => names.split(" ").includes(key));
  if (row === undefined) return DERIVED.get(key)?.();
  let edge = 0;
  return row[1].split(" ").map((step) => {
    edge += Number.parseInt(step, 36);
    return edge;
  });
}

export function anyOf(...names: string[]): CharSet {
  return union(names.map((name) => namedSet(name) ?? []));
}

/** `\w` and `\b` outside brackets, where Oniguruma reads Latin-1 from a table of its own. */
export function bareWordSet(): CharSet {
  return union([anyOf("word"), charsOf("²³¹¼½¾")]);
}
