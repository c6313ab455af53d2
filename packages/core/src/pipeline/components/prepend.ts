import { charLength, encodeUtf8, hasBytesAt } from "../../unicode/utf8.ts";
import type { Component, Edit } from "../component.ts";
import { stringField } from "../fields.ts";

const SPACE = 0x20;

/** Puts a string before each chunk. Its offsets are those of the chunk's first character. */
export function prepend(component: Component): Edit {
  const text = stringField(component, "prepend");
  const prefix = encodeUtf8(text);
  return {
    apply(editor, from) {
      editor.replace(from, from, prefix, from, from + charLength(editor.source[from]));
    },
    around: ([left, right]) => ([...text].length === 1 ? [left, text + right] : undefined),
    alwaysPrepends: true,
  };
}

/** Puts a character before each chunk, or each document, that starts with neither it nor a space. */
export function ensurePrefix(char: string, scheme: "always" | "first"): Edit {
  const prefix = encodeUtf8(char);
  return {
    apply(editor, from, _to, startsDocument) {
      const { source, origins } = editor;
      if (scheme === "first" && !startsDocument) return;
      if (source[from] === SPACE || hasBytesAt(source, from, prefix)) return;
      const width = origins?.style === "covering" ? 0 : charLength(source[from]);
      editor.replace(from, from, prefix, from, from + width);
    },
    around: (context) =>
      [char, " "].some((start) => context[1].startsWith(start)) ? context : undefined,
    needsDocumentStart: scheme === "first",
  };
}
