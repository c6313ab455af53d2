import { PairmillError } from "@pairmill/core";
import { readText } from "./read-text.ts";

const JSON_LINES_NAME = /\.(jsonl|ndjson)$/i;
const OTHER_RECORDS_NAME = /\.(json|csv|tsv)$/i;
const COMMAND_HINT = "the pairmill command reads it, and any field";

/** The documents of some files. It can be read again, as superwords need. */
export class Documents implements AsyncIterable<string> {
  /** The names of the files that were left out. */
  readonly emptyFiles = new Set<string>();
  readonly #files: File[];

  constructor(files: File[]) {
    this.#files = files;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<string> {
    let hasText = false;
    for (const file of this.#files) {
      const texts = textsOf(file.name, await readText(file)).filter(Boolean);
      if (texts.length === 0) this.emptyFiles.add(file.name);
      hasText ||= texts.length > 0;
      yield* texts;
    }
    if (hasText) return;
    const [{ name }, other] = this.#files;
    const problem = other ? "these files are all empty" : `“${name}” is empty`;
    throw new PairmillError("EMPTY_INPUT", problem, { hint: "choose one with text in it" });
  }
}

function textsOf(name: string, content: string): string[] {
  const [first, second] = content.split("\n", 2);
  if (JSON_LINES_NAME.test(name) || (recordIn(first) && recordIn(second))) {
    return content
      .split("\n")
      .map((line, index) => textOfLine(line, `“${name}”, line ${index + 1}`));
  }
  if (content === "" || !OTHER_RECORDS_NAME.test(name)) return [content];
  const problem = `“${name}” holds records, and this page reads only plain text and JSON Lines`;
  throw new PairmillError("UNSUPPORTED", problem, { hint: COMMAND_HINT });
}

function textOfLine(line: string, place: string): string {
  if (line.trim() === "") return "";
  const record = recordIn(line);
  if (!record) {
    throw new PairmillError("INVALID_RECORD", `${place} is not a JSON object`, { hint: "mend it" });
  }
  if (typeof record.text === "string" || record.text === null) return record.text ?? "";
  throw new PairmillError("UNKNOWN_FIELD", `${place} has no “text”`, { hint: COMMAND_HINT });
}

function recordIn(line = ""): Record<string, unknown> | undefined {
  try {
    return line.trimStart().startsWith("{") ? JSON.parse(line) : undefined;
  } catch {
    return undefined;
  }
}
