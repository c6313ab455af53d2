import { parse } from "oniguruma-parser/parser";
import { quote, unsupported } from "../../formats/fields.ts";
import { canBeEmpty } from "../../regex/quirks.ts";
import { charStart, decodeUtf8, encodeUtf8, hasBytesAt } from "../../unicode/utf8.ts";
import { oneDocument } from "../../words/batch.ts";
import { BatchEditor } from "../../words/batch-editor.ts";
import { createRegexSplitter } from "../../words/regex.ts";
import { isolate } from "../../words/splits.ts";
import type { Component, Decoder, Edit } from "../component.ts";
import { patternField, stringField } from "../fields.ts";

/** The offsets of a replacement are those of the last character that it replaces. */
export function replace(component: Component): Edit {
  const { regex, literal } = patternField(component);
  const content = stringField(component, "content");
  return literal ? replaceLiteral(literal, content) : replaceRegex(regex, content);
}

export function replaceDecoder(component: Component): Decoder {
  const { regex, literal } = patternField(component);
  const content = stringField(component, "content");
  if (literal) return (tokens) => tokens.map((token) => token.replaceAll(literal, () => content));
  const edit = replaceRegex(regex, content);
  const editor = new BatchEditor();
  return (tokens) =>
    tokens.map((token) => {
      editor.open(oneDocument(encodeUtf8(token)));
      edit.apply(editor, 0, editor.source.length, false);
      const { bytes } = editor.close();
      return bytes === editor.source ? token : decodeUtf8(bytes);
    });
}

export function replaceLiteral(literal: string, content: string): Edit {
  const pattern = encodeUtf8(literal);
  const replacement = encodeUtf8(content);
  const lastChar = charStart(pattern, pattern.length - 1);
  const isOneChar = lastChar === 0;
  return {
    apply(editor, from, to) {
      const bytes = editor.source;
      const first = pattern[0];
      for (let at = from; at + pattern.length <= to; at++) {
        if (bytes[at] !== first || !hasBytesAt(bytes, at, pattern)) continue;
        editor.replace(at, at + pattern.length, replacement, at + lastChar);
        at += pattern.length - 1;
      }
    },
    around([left, right]) {
      if (isOneChar) return [left.split(literal).join(content), right.split(literal).join(content)];
      return untouched(left, right, (char) => literal.includes(char));
    },
    eliminates: isOneChar && !content.includes(literal) ? literal : undefined,
    substitute: content,
  };
}

function replaceRegex(regex: string, content: string): Edit {
  const findMatches = createRegexSplitter([{ ...isolate(regex), behavior: "Removed" }]);
  // `tokenizers` loses track of the text after an empty match, and may then drop some or crash.
  if (
    parse(regex, { skipPropertyNameValidation: true }).body.some(({ body }) =>
      body.every(canBeEmpty),
    )
  ) {
    throw unsupported(
      `Replace with the pattern ${quote(regex)}, which can match the empty string,`,
    );
  }
  const replacement = encodeUtf8(content);
  return {
    apply(editor, from, to) {
      const bytes = editor.source;
      const { ends, removed } = findMatches(oneDocument(bytes.subarray(from, to)));
      for (let i = 0, match = 0; match < removed.length; i++) {
        if (removed[match] !== (ends[i - 1] ?? 0)) continue;
        const end = from + ends[i];
        editor.replace(from + removed[match++], end, replacement, charStart(bytes, end - 1));
      }
    },
    around: () => undefined,
  };
}

/** The characters next to a cut that no match can include. */
function untouched(
  left: string,
  right: string,
  mayMatch: (char: string) => boolean,
): [string, string] {
  const [before, after] = [[...left], [...right]];
  const end = after.findIndex(mayMatch);
  return [
    before.slice(before.findLastIndex(mayMatch) + 1).join(""),
    after.slice(0, end < 0 ? undefined : end).join(""),
  ];
}
