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
import { charsOf, complement, range } from "./char-set.ts";
import { ahead, behind, choice, type Expression, oneOf, sequence } from "./expression.ts";
import { bareWordSet } from "./named-sets.ts";
import { longFoldError, unsupported } from "./unsupported.ts";

interface Mode {
  ignoreCase: boolean;
  dotAll: boolean;
  inLookbehind: boolean;
}

/** Spells out what an Oniguruma regex means, or refuses it. */
export function translate(regex: RegexNode): Expression {
  const mode = { ignoreCase: false, dotAll: false, inLookbehind: false };
  return new Translator().alternatives(regex.body, mode);
}

class Translator {
  /** The folded literals just passed, which Oniguruma joins into one string even across groups. */
  #foldedLiterals = "";

  alternatives(nodes: AlternativeNode[], mode: Mode): Expression {
    const choices: Expression[] = [];
    for (const [i, { body }] of nodes.entries()) {
      if (i > 0) this.#foldedLiterals = "";
      const parts: Expression[] = [];
      for (const [j, node] of body.entries()) {
        if (node.type === "Directive" && node.kind === "flags") {
          // A bare (?i) takes in the rest of its group: a(?i)b|c means a(?i:b|c).
          const rest = [{ ...nodes[i], body: body.slice(j + 1) }, ...nodes.slice(i + 1)];
          const tail = this.alternatives(rest, withFlags(mode, node.flags));
          return choice(...choices, sequence(...parts, tail));
        }
        parts.push(this.#element(node, mode));
      }
      choices.push(sequence(...parts));
    }
    if (nodes.length > 1) this.#foldedLiterals = "";
    return choice(...choices);
  }

  #element(node: AlternativeElementNode, mode: Mode): Expression {
    if (node.type === "CharacterClass" || node.type === "CharacterSet") this.#foldedLiterals = "";
    switch (node.type) {
      case "Character":
        return this.#literal(node.value, mode);
      case "CharacterClass":
        return oneOf(bracketSet(node, mode.ignoreCase));
      case "CharacterSet":
        if (node.kind === "newline" && !node.negate) return lineBreak(mode);
        if (node.kind === "dot" && mode.dotAll) return oneOf(complement([]));
        return oneOf(escapeSet(node, "bare"));
      case "Assertion":
        return assertion(node);
      case "Quantifier":
        return this.#repetition(node, mode);
      case "CapturingGroup":
        return this.alternatives(node.body, mode);
      case "Group": {
        const body = this.alternatives(node.body, withFlags(mode, node.flags));
        return node.atomic ? atomic(body, mode) : body;
      }
      case "LookaroundAssertion": {
        const inLookbehind = node.kind === "lookbehind";
        const body = this.alternatives(node.body, { ...mode, inLookbehind });
        return (inLookbehind ? behind : ahead)(body, node.negate);
      }
      default:
        throw unsupported(UNTRANSLATABLE[node.type]);
    }
  }

  #literal(codePoint: number, { ignoreCase }: Mode): Expression {
    this.#foldedLiterals = ignoreCase ? this.#foldedLiterals + foldCase(codePoint) : "";
    if (!ignoreCase) return oneOf(range(codePoint));
    const longFold = longFoldEnding(this.#foldedLiterals);
    if (longFold) throw longFoldError(longFold);
    return oneOf(withAllCases(range(codePoint)));
  }

  #repetition({ kind, min, max, body }: QuantifierNode, mode: Mode): Expression {
    const lazy = kind === "lazy";
    const repeat: Expression = { type: "repeat", body: this.#element(body, mode), min, max, lazy };
    return kind === "possessive" ? atomic(repeat, mode) : repeat;
  }
}

function atomic(body: Expression, mode: Mode): Expression {
  if (mode.inLookbehind) throw unsupported("an atomic or possessive form inside a lookbehind");
  return { type: "atomic", body };
}

function lineBreak(mode: Mode): Expression {
  const single = oneOf(charsOf("\n\v\f\r\x85\u2028\u2029"));
  return atomic(choice(sequence(oneOf(range(0x0d)), oneOf(LINE_FEED)), single), mode);
}

function assertion({ kind, negate }: AssertionNode): Expression {
  const anyChar = oneOf(complement([]));
  const lineFeed = oneOf(LINE_FEED);
  const [start, end] = [behind(anyChar, true), ahead(anyChar, true)];
  switch (kind) {
    case "string_start":
      return start;
    case "string_end":
      return end;
    case "string_end_newline":
      return ahead(choice(end, sequence(lineFeed, end)));
    case "line_start":
      return choice(start, sequence(behind(lineFeed), ahead(anyChar)));
    case "line_end":
      return ahead(choice(lineFeed, end));
    case "word_boundary": {
      const word = oneOf(bareWordSet());
      return choice(
        sequence(behind(word), ahead(word, !negate)),
        sequence(behind(word, true), ahead(word, negate)),
      );
    }
    default:
      throw unsupported(UNTRANSLATABLE[kind]);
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
