import type {
  AlternativeElementNode,
  AlternativeNode,
  AssertionNode,
  GroupNode,
  QuantifierNode,
  RegexNode,
} from "oniguruma-parser/parser";
import { foldCase, longFoldEnding, withAllCases } from "./case-folding.ts";
import { bracketSet, escapeSet, LINE_FEED } from "./char-class.ts";
import { type CharSet, charsOf, complement, range } from "./char-set.ts";
import { bareWordSet } from "./named-sets.ts";
import { longFoldError, unsupported } from "./unsupported.ts";

/** A JavaScript regex in which `#3;` stands for one character of `sets[3]`. */
export interface Template {
  source: string;
  sets: CharSet[];
}

interface Mode {
  ignoreCase: boolean;
  dotAll: boolean;
  inLookbehind: boolean;
}

/** Rewrites an Oniguruma regex for JavaScript's engine, or refuses it. */
export function translate(regex: RegexNode): Template {
  const translator = new Translator();
  const mode = { ignoreCase: false, dotAll: false, inLookbehind: false };
  return { source: translator.alternatives(regex.body, mode), sets: translator.sets };
}

class Translator {
  readonly sets: CharSet[] = [];
  readonly #setIndexes = new Map<string, number>();
  #atomicGroups = 0;
  /** The folded literals just passed, which Oniguruma joins into one string even across groups. */
  #foldedLiterals = "";

  alternatives(nodes: AlternativeNode[], mode: Mode): string {
    const sources: string[] = [];
    for (const [i, { body }] of nodes.entries()) {
      if (i > 0) this.#foldedLiterals = "";
      let source = "";
      for (const [j, node] of body.entries()) {
        if (node.type === "Directive" && node.kind === "flags") {
          // A bare (?i) takes in the rest of its group: a(?i)b|c means a(?i:b|c).
          const rest = [{ ...nodes[i], body: body.slice(j + 1) }, ...nodes.slice(i + 1)];
          const tail = this.alternatives(rest, withFlags(mode, node.flags));
          return [...sources, `${source}(?:${tail})`].join("|");
        }
        source += this.#element(node, mode);
      }
      sources.push(source);
    }
    if (nodes.length > 1) this.#foldedLiterals = "";
    return sources.join("|");
  }

  #element(node: AlternativeElementNode, mode: Mode): string {
    if (node.type === "CharacterClass" || node.type === "CharacterSet") this.#foldedLiterals = "";
    switch (node.type) {
      case "Character":
        return this.#literal(node.value, mode);
      case "CharacterClass":
        return this.#oneOf(bracketSet(node, mode.ignoreCase));
      case "CharacterSet":
        if (node.kind === "newline" && !node.negate) return this.#lineBreak(mode);
        if (node.kind === "dot" && mode.dotAll) return this.#oneOf(complement([]));
        return this.#oneOf(escapeSet(node, "bare"));
      case "Assertion":
        return this.#assertion(node);
      case "Quantifier":
        return this.#repetition(node, mode);
      case "CapturingGroup":
        return `(?:${this.alternatives(node.body, mode)})`;
      case "Group": {
        const body = this.alternatives(node.body, withFlags(mode, node.flags));
        return node.atomic ? this.#atomic(body, mode) : `(?:${body})`;
      }
      case "LookaroundAssertion": {
        const behind = node.kind === "lookbehind";
        const body = this.alternatives(node.body, { ...mode, inLookbehind: behind });
        return `(?${behind ? "<" : ""}${node.negate ? "!" : "="}${body})`;
      }
      default:
        throw unsupported(UNTRANSLATABLE[node.type]);
    }
  }

  #literal(codePoint: number, { ignoreCase }: Mode): string {
    this.#foldedLiterals = ignoreCase ? this.#foldedLiterals + foldCase(codePoint) : "";
    if (!ignoreCase) return this.#oneOf(range(codePoint));
    const longFold = longFoldEnding(this.#foldedLiterals);
    if (longFold) throw longFoldError(longFold);
    return this.#oneOf(withAllCases(range(codePoint)));
  }

  #repetition({ kind, min, max, body }: QuantifierNode, mode: Mode): string {
    const source = `(?:${this.#element(body, mode)}){${min},${max === Infinity ? "" : max}}`;
    if (kind === "possessive") return this.#atomic(source, mode);
    return kind === "lazy" ? `${source}?` : source;
  }

  /** JavaScript never backtracks into a lookahead, so one that captures is an atomic group. */
  #atomic(source: string, mode: Mode): string {
    if (mode.inLookbehind) throw unsupported("an atomic or possessive form inside a lookbehind");
    const name = `atom${this.#atomicGroups++}`;
    return `(?=(?<${name}>${source}))\\k<${name}>`;
  }

  #lineBreak(mode: Mode): string {
    const single = this.#oneOf(charsOf("\n\v\f\r\x85\u2028\u2029"));
    return this.#atomic(`${this.#oneOf(range(0x0d))}${this.#oneOf(LINE_FEED)}|${single}`, mode);
  }

  #assertion({ kind, negate }: AssertionNode): string {
    switch (kind) {
      case "string_start":
        return "^";
      case "string_end":
        return "$";
      case "string_end_newline":
        return `(?=${this.#oneOf(LINE_FEED)}?$)`;
      case "line_start":
        return `(?:^|(?<=${this.#oneOf(LINE_FEED)})(?!$))`;
      case "line_end":
        return `(?=${this.#oneOf(LINE_FEED)}|$)`;
      case "word_boundary": {
        const word = this.#oneOf(bareWordSet());
        const [afterWord, afterOther] = negate ? ["=", "!"] : ["!", "="];
        return `(?:(?<=${word})(?${afterWord}${word})|(?<!${word})(?${afterOther}${word}))`;
      }
      default:
        throw unsupported(UNTRANSLATABLE[kind]);
    }
  }

  #oneOf(set: CharSet): string {
    const key = set.join();
    const index = this.#setIndexes.get(key) ?? this.sets.push(set) - 1;
    this.#setIndexes.set(key, index);
    return `#${index};`;
  }
}

const UNTRANSLATABLE = {
  AbsenceFunction: "the absence operator (?~...)",
  Backreference: "a backreference such as \\1",
  Directive: "\\K",
  NamedCallout: "a callout such as (*FAIL)",
  Subroutine: "a subexpression call such as \\g<1>",
  search_start: "\\G",
  text_segment_boundary: "a grapheme boundary (\\y or \\Y)",
};

function withFlags(mode: Mode, { enable, disable }: GroupNode["flags"] = {}): Mode {
  if (enable?.extended) throw unsupported("the (?x) flag", "take out the spaces and comments");
  return {
    ...mode,
    ignoreCase: !disable?.ignoreCase && (enable?.ignoreCase ?? mode.ignoreCase),
    dotAll: !disable?.dotAll && (enable?.dotAll ?? mode.dotAll),
  };
}
