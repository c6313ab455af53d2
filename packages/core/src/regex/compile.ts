import { parse } from "oniguruma-parser/parser";
import { messageOf, PairmillError } from "../error.ts";
import { CODE_POINTS } from "../unicode/runs.ts";
import { has } from "./char-set.ts";
import { type Expression, setsIn } from "./expression.ts";
import { refuseQuirks } from "./quirks.ts";
import { assignSymbols, fillSymbols } from "./symbols.ts";
import { translate } from "./translate.ts";

/**
 * A RegExp that runs on symbols, one for each character of the text. So the running engine's
 * Unicode version plays no part, classes are tiny, and a long run needs no backtracking stack.
 */
export interface CompiledRegex {
  /** The symbol of each code point. */
  symbols: Uint16Array;
  /** Sticky, over a string with one code unit for each symbol. */
  matcher: RegExp;
}

const MAX_SYMBOLS = 0x10000;

/** Reads a regex in Hugging Face's dialect, which is Oniguruma's, or throws if it would differ. */
export function readRegex(regex: string): Expression {
  try {
    if (!regex.isWellFormed()) throw new Error("it holds half a surrogate pair");
    // By default the parser takes \p{Punct} for [[:punct:]], which has symbols too.
    const unicodePropertyMap = new Map([["punct", "P"]]);
    const tree = parse(regex, { unicodePropertyMap, skipPropertyNameValidation: true });
    const expression = translate(tree);
    refuseQuirks(tree);
    return expression;
  } catch (cause) {
    throw cause instanceof PairmillError ? cause : unreadable(cause);
  }
}

/** Compiles a regex for JavaScript's engine. Whatever this accepts can be run. */
export function compileRegex(regex: string): CompiledRegex {
  const expression = readRegex(regex);
  try {
    const symbols = assignSymbols(setsIn(expression));
    if (symbols.examples.length > MAX_SYMBOLS) {
      throw new Error("it names too many different characters");
    }
    const matcher = new RegExp(sourceOf(expression, symbols.examples), "y");
    // Engines compile on first use, and only then find a regex too large.
    matcher.test("");
    return { symbols: fillSymbols(new Uint16Array(CODE_POINTS), symbols), matcher };
  } catch (cause) {
    throw unreadable(cause);
  }
}

function sourceOf(root: Expression, examples: number[]): string {
  let atomicGroups = 0;
  const spell = (node: Expression): string => {
    switch (node.type) {
      case "char": {
        const members = [...examples.keys()].filter((symbol) => has(node.set, examples[symbol]));
        return `[${members.map((symbol) => `\\u${symbol.toString(16).padStart(4, "0")}`).join("")}]`;
      }
      case "sequence":
        return node.parts.map(spell).join("");
      case "choice":
        return `(?:${node.parts.map(spell).join("|")})`;
      case "repeat": {
        const { body, min, max, lazy } = node;
        return `(?:${spell(body)}){${min},${max === Infinity ? "" : max}}${lazy ? "?" : ""}`;
      }
      case "atomic": {
        // JavaScript never backtracks into a lookahead, so one that captures is an atomic group.
        const name = `atom${atomicGroups++}`;
        return `(?=(?<${name}>${spell(node.body)}))\\k<${name}>`;
      }
      default:
        return `(?${node.type === "behind" ? "<" : ""}${node.negate ? "!" : "="}${spell(node.body)})`;
    }
  };
  return spell(root);
}

function unreadable(cause: unknown): PairmillError {
  const reason = messageOf(cause).replace(/^Invalid regular expression: .*: /s, "");
  return new PairmillError("INVALID_OPTION", `the regex cannot be read: ${reason}`, {
    hint: "write it as for Hugging Face tokenizers, in Oniguruma's syntax",
    cause,
  });
}
