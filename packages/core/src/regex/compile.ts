import { parse } from "oniguruma-parser/parser";
import { messageOf, PairmillError } from "../error.ts";
import { CODE_POINTS } from "../unicode/runs.ts";
import { type CharSet, has } from "./char-set.ts";
import { refuseQuirks } from "./quirks.ts";
import { translate } from "./translate.ts";

/**
 * A regex that runs on symbols, one for each character of the text. Characters that the regex
 * cannot tell apart share a symbol: `\p{L}+|\d` has three. So the running engine's Unicode version
 * plays no part, classes are tiny, and a long run needs no backtracking stack.
 */
export interface CompiledRegex {
  /** The symbol of each code point. */
  symbols: Uint16Array;
  /** Sticky, over a string with one code unit for each symbol. */
  matcher: RegExp;
}

const MAX_SYMBOLS = 0x10000;

/** Compiles a regex in Hugging Face's dialect, which is Oniguruma's, or throws if it would differ. */
export function compileRegex(regex: string): CompiledRegex {
  try {
    if (!regex.isWellFormed()) throw new Error("it holds half a surrogate pair");
    // By default the parser takes \p{Punct} for [[:punct:]], which has symbols too.
    const unicodePropertyMap = new Map([["punct", "P"]]);
    const tree = parse(regex, { unicodePropertyMap, skipPropertyNameValidation: true });
    const { source, sets } = translate(tree);
    refuseQuirks(tree);
    const { symbols, classes } = assignSymbols(sets);
    const filled = source.replace(/#(\d+);/g, (_, index) => `[${classes[index]}]`);
    const matcher = new RegExp(filled, "y");
    // Engines compile on first use, and only then find a regex too large.
    matcher.test("");
    return { symbols, matcher };
  } catch (cause) {
    if (cause instanceof PairmillError) throw cause;
    const reason = messageOf(cause).replace(/^Invalid regular expression: .*: /s, "");
    throw new PairmillError("INVALID_OPTION", `the regex cannot be read: ${reason}`, {
      hint: "write it as for Hugging Face tokenizers, in Oniguruma's syntax",
      cause,
    });
  }
}

/** Gives a symbol to each combination of sets that some character is in. */
function assignSymbols(sets: CharSet[]): { symbols: Uint16Array; classes: string[] } {
  const edges = [...new Set([0, CODE_POINTS, ...sets.flat()])].sort((a, b) => a - b);
  const symbols = new Uint16Array(CODE_POINTS);
  const classes = sets.map(() => "");
  const known = new Map<string, number>();
  for (let i = 0; i + 1 < edges.length; i++) {
    const owners = [...sets.keys()].filter((index) => has(sets[index], edges[i]));
    const key = owners.join();
    let symbol = known.get(key);
    if (symbol === undefined) {
      symbol = known.size;
      if (symbol === MAX_SYMBOLS) throw new Error("it names too many different characters");
      known.set(key, symbol);
      for (const owner of owners) classes[owner] += `\\u${symbol.toString(16).padStart(4, "0")}`;
    }
    if (symbol !== 0) symbols.fill(symbol, edges[i], edges[i + 1]);
  }
  return { symbols, classes };
}
