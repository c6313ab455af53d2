import type {
  AlternativeElementNode,
  LookaroundAssertionNode,
  Node,
  RegexNode,
} from "oniguruma-parser/parser";
import { traverse } from "oniguruma-parser/traverser";
import { unsupported } from "./unsupported.ts";

/** Refuses constructs that JavaScript and Oniguruma both accept, but match differently. */
export function refuseQuirks(regex: RegexNode): void {
  traverse(regex, {
    Quantifier({ node: { kind, min, max, body } }) {
      // The parser gives one tree for a{2}?, which is optional, and a{2,2}?, which is lazy.
      if (kind === "lazy" && min === max) {
        throw unsupported(`the ambiguous {${min}}?`, `write (?:x{${min}})? or x{${min}}`);
      }
      // An iteration that matches nothing ends Oniguruma's loop, and makes JavaScript's backtrack.
      if (canBeEmpty(body)) {
        throw unsupported("repeating something that can be empty", "write (?:a+)? for (?:a*)?");
      }
    },
    LookaroundAssertion: ({ node }) => checkLookaround(node),
    CharacterClass({ node: { body } }) {
      // Oniguruma carries the range in [a-[b]c] over the nested class.
      const isOpenRange = (i: number): boolean =>
        body[i - 2]?.type === "Character" && isHyphen(body[i - 1]);
      if (body.some((node, i) => node.type === "CharacterClass" && isOpenRange(i))) {
        throw unsupported(
          "a hyphen just before a nested class",
          "put the hyphen last; to subtract, write [a-z&&[^x]]",
        );
      }
    },
  });
  // Oniguruma tries a regex that starts with .* once a line, even if an assertion comes first.
  if (regex.body.every(({ body }) => startsWithDots(body)) && regex.body.some(opensWithAssertion)) {
    throw unsupported("an assertion before a leading .* or .+", "write [^\\n] in place of the dot");
  }
}

function checkLookaround({ kind, negate, body }: LookaroundAssertionNode): void {
  if (kind === "lookahead") {
    // Oniguruma would look for the whole match near the end of the text.
    if (!negate && body.every((alternative) => contains(alternative, isTextEnd))) {
      throw unsupported("a lookahead that must reach \\z or \\Z", "write $ in its place");
    }
  } else if (body.some((alternative) => contains(alternative, isTextEnd))) {
    throw unsupported("\\z or \\Z inside a lookbehind");
  } else if (body.some((alternative) => contains(alternative, isLookaround))) {
    throw unsupported("a lookaround inside a lookbehind");
  } else if (body.some(({ body }) => body.length > 0 && body.every(isOptional))) {
    throw unsupported("a lookbehind that is all optional");
  }
}

export function canBeEmpty(node: AlternativeElementNode): boolean {
  if (node.type === "Quantifier") return node.min === 0 || canBeEmpty(node.body);
  if (isGroup(node)) return node.body.some(({ body }) => body.every(canBeEmpty));
  return isZeroWidth(node);
}

function isZeroWidth(node: AlternativeElementNode): boolean {
  if (node.type === "Quantifier") return node.max === 0;
  if (isGroup(node)) return node.body.every(({ body }) => body.every(isZeroWidth));
  return node.type === "Directive" || isAssertion(node);
}

function startsWithDots(nodes: AlternativeElementNode[]): boolean {
  const first = nodes.find((node) => !isZeroWidth(node));
  if (first === undefined) return false;
  if (isGroup(first)) return first.body.every(({ body }) => startsWithDots(body));
  if (first.type !== "Quantifier") return false;
  return first.max === Infinity ? contains(first.body, isDot) : startsWithDots([first.body]);
}

function opensWithAssertion({ body }: { body: AlternativeElementNode[] }): boolean {
  for (const node of body) {
    if (isZeroWidth(node)) {
      if (contains(node, isAssertion)) return true;
    } else if (node.type === "Quantifier") return opensWithAssertion({ body: [node.body] });
    else return isGroup(node) && node.body.some(opensWithAssertion);
  }
  return false;
}

function contains(node: Node, test: (node: Node) => boolean): boolean {
  if (test(node)) return true;
  return "body" in node && [node.body].flat().some((child) => contains(child, test));
}

function isGroup(node: Node): node is Extract<Node, { type: "Group" | "CapturingGroup" }> {
  return node.type === "Group" || node.type === "CapturingGroup";
}

function isLookaround(node: Node): boolean {
  return node.type === "LookaroundAssertion";
}

function isAssertion(node: Node): boolean {
  return node.type === "Assertion" || isLookaround(node);
}

function isTextEnd(node: Node): boolean {
  return node.type === "Assertion" && node.kind.startsWith("string_end");
}

function isOptional(node: Node): boolean {
  return node.type === "Quantifier" && canBeEmpty(node);
}

function isHyphen(node: Node): boolean {
  return node.type === "Character" && node.value === 0x2d;
}

function isDot(node: Node): boolean {
  if (node.type !== "CharacterSet") return false;
  return node.kind === "dot" || node.kind === "any" || (node.kind === "newline" && !!node.negate);
}
