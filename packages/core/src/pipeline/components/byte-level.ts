import { decodeKeepingBytes } from "../../unicode/kept-bytes.ts";
import { charLength, decodeUtf8, encodeUtf8 } from "../../unicode/utf8.ts";
import { patternSplits } from "../../words/patterns.ts";
import { fromStandIns, toStandIns } from "../../words/stand-ins.ts";
import type { Component, Decoder, Edit, PostProcessor, PreTokenizerStep } from "../component.ts";
import { flagField } from "../fields.ts";
import { ensurePrefix } from "./prepend.ts";

export function byteLevel(component: Component): PreTokenizerStep[] {
  return [
    ...(flagField(component, "add_prefix_space", true) ? [ensurePrefix(" ", "always")] : []),
    ...(flagField(component, "use_regex", true) ? patternSplits("gpt2") : []),
    "bytes",
  ];
}

/** Spells the text in stand-ins. That is needed only where a later step edits it again. */
export const spellInStandIns: Edit = {
  apply(editor, from, to) {
    const bytes = editor.source;
    for (let at = from; at < to; at += charLength(bytes[at])) {
      const end = at + charLength(bytes[at]);
      editor.replace(at, end, encodeUtf8(toStandIns(bytes.subarray(at, end))));
    }
  },
  around: ([left, right]) => [toStandIns(encodeUtf8(left)), toStandIns(encodeUtf8(right))],
};

/** A token with a character that stands for no byte is taken as text. */
export const byteLevelDecoder: Decoder = (tokens, keepsBytes) => {
  const respell = (token: string): string =>
    fromStandIns(token) ? token : toStandIns(encodeUtf8(token));
  const bytes = (fromStandIns(tokens.join("")) ??
    fromStandIns(tokens.map(respell).join(""))) as Uint8Array;
  return [keepsBytes ? decodeKeepingBytes(bytes) : decodeUtf8(bytes)];
};

export function byteLevelProcessor(component: Component): PostProcessor {
  if (!flagField(component, "trim_offsets", true)) return {};
  return { trim: { keepsPrefixSpace: flagField(component, "add_prefix_space", true) } };
}
