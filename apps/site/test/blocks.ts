import MarkdownIt from "markdown-it";

/** A fenced block of a page, with what the comment on the line above it says. */
export interface Block {
  line: number;
  language: string;
  code: string;
  /** From `<!-- file: NAME -->`. */
  file?: string;
  /** The reason in `<!-- not run: REASON -->`. */
  notRun?: string;
}

export function blocksOf(markdown: string): Block[] {
  const lines = markdown.split("\n");
  return new MarkdownIt({ html: true })
    .parse(markdown, {})
    .flatMap(({ type, map, info, content }) => {
      if (type !== "fence" || !map) return [];
      const [, key, value] = /<!-- (file|not run): (.+) -->$/.exec(lines[map[0] - 1] ?? "") ?? [];
      const marks = key === "file" ? { file: value } : { notRun: value };
      return [{ line: map[0] + 1, language: info, code: content, ...marks }];
    });
}
