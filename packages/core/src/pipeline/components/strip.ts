import { isSpaceAt } from "../../unicode/classes.ts";
import { charLength, charStart } from "../../unicode/utf8.ts";
import type { Component, Decoder, Edit } from "../component.ts";
import { charField, countField, flagField } from "../fields.ts";

const STARTS_WITH_SPACE = /^\p{White_Space}+/u;
const ENDS_WITH_SPACE = /\p{White_Space}+$/u;

/** Removes white space from the ends of each chunk. */
export function strip(component: Component): Edit {
  const stripsLeft = flagField(component, "strip_left");
  const stripsRight = flagField(component, "strip_right");
  return {
    apply(editor, from, to) {
      const bytes = editor.source;
      let [start, end] = [from, to];
      while (stripsLeft && start < end && isSpaceAt(bytes, start))
        start += charLength(bytes[start]);
      while (stripsRight && start < end && isSpaceAt(bytes, charStart(bytes, end - 1))) {
        end = charStart(bytes, end - 1);
      }
      if (start > from) editor.replace(from, start);
      if (end < to) editor.replace(end, to);
    },
    around([left, right]) {
      if (stripsLeft && STARTS_WITH_SPACE.test(right)) return undefined;
      if (stripsRight && ENDS_WITH_SPACE.test(left)) return undefined;
      return [
        stripsLeft ? left.replace(STARTS_WITH_SPACE, "") : left,
        stripsRight ? right.replace(ENDS_WITH_SPACE, "") : right,
      ];
    },
  };
}

/** Removes up to `start` copies of a character from the start of each token, and `stop` from its end. */
export function stripDecoder(component: Component): Decoder {
  const char = charField(component, "content");
  const [start, stop] = [countField(component, "start"), countField(component, "stop")];
  return (tokens) =>
    tokens.map((token) => {
      for (let i = 0; i < start && token.startsWith(char); i++) token = token.slice(char.length);
      for (let i = 0; i < stop && token.endsWith(char); i++) token = token.slice(0, -char.length);
      return token;
    });
}
