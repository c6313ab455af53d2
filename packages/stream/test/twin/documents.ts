// The slow twin of the text reader: what the documents of a file are, said as plainly as possible.

import type { ReadOptions } from "../../src/corpus/documents/options.ts";

/** Stands in a file's text for bytes that could not be decoded. */
export const BAD = "\uF8FF";

const linesOf = (text: string) => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
const isBlank = (line: string) => /^[ \t\r]*\n?$/.test(line);

function paragraphsOf(text: string): string[] {
  const paragraphs = [""];
  linesOf(text).forEach((line, i, lines) => {
    if (i > 0 && isBlank(lines[i - 1]) && !isBlank(line)) paragraphs.push("");
    paragraphs[paragraphs.length - 1] += line;
  });
  return paragraphs;
}

const SPLIT = { file: (text: string) => [text], lines: linesOf, paragraphs: paragraphsOf };

export function twinDocuments(file: string, options: ReadOptions) {
  const { documents = "file", separator, onError } = options;
  const stretches = [""];
  let badLines = 0;
  for (const line of linesOf(file.replace(/^\uFEFF/, ""))) {
    if (line.includes(BAD)) badLines++;
    if (line.includes(BAD) && onError === "skip") stretches.push("");
    else stretches[stretches.length - 1] += line;
  }
  const texts = stretches
    .flatMap((text) => (separator === undefined ? [text] : text.split(separator)))
    .flatMap(SPLIT[documents])
    .filter((text) => text !== "")
    .map((text) => text.replaceAll(BAD, "\uFFFD"));
  return { documents: texts, badLines };
}
