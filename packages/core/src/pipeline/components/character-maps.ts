// The normalizers that change each character by itself.
import { ACCENTS, LOWERCASE } from "../../unicode/components.generated.ts";
import { charLength, codePointAt, encodeUtf8 } from "../../unicode/utf8.ts";
import type { Edit } from "../component.ts";

/** By Unicode 17, with no rule for a final sigma. */
export function lowercase(): Edit {
  return mapCharacters(LOWERCASE.split(" ").map((entry) => entry.split(":") as [string, string]));
}

/** Removes the combining marks of Unicode 9. It decomposes nothing, so NFD usually comes first. */
export function stripAccents(): Edit {
  return mapCharacters([...ACCENTS].map((mark) => [mark, ""]));
}

function mapCharacters(entries: [char: string, replacement: string][]): Edit {
  const texts = new Map(entries);
  const replacements = new Map(
    entries.map(([char, text]) => [char.codePointAt(0), encodeUtf8(text)]),
  );
  const asciiChanges = Uint8Array.from({ length: 0x80 }, (_, byte) =>
    Number(replacements.has(byte)),
  );
  const map = (text: string): string =>
    Array.from(text, (char) => texts.get(char) ?? char).join("");
  return {
    apply(editor, from, to) {
      const bytes = editor.source;
      for (let at = from; at < to; at += charLength(bytes[at])) {
        if (bytes[at] < 0x80 && asciiChanges[bytes[at]] === 0) continue;
        const replacement = replacements.get(codePointAt(bytes, at));
        if (replacement) editor.replace(at, at + charLength(bytes[at]), replacement);
      }
    },
    around: ([left, right]) => [map(left), map(right)],
  };
}
