import { showName } from "../../files/show-names.ts";
import { isSpace } from "../text/lines.ts";
import { parseOrSkip } from "./parse-json.ts";

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const COMMA = 0x2c;
const COLON = 0x3a;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;
const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;
/** Set in a bracket, this bit makes it a brace. */
const BRACE_BIT = 0x20;

/**
 * Finds the records of a JSON text: the elements of each array at its top, and any other value
 * there; or with `recordsAt`, the elements of the array under that key. It checks what lies between
 * records, and leaves what is in them to JSON.parse.
 */
export class JsonValues {
  /** The offset after what has been understood. */
  used = 0;
  /** What is wrong at `used`, if anything. */
  problem?: string;
  #expects: "top" | "member" | "first" | "element" | "comma" = "top";
  #hasFoundList = false;
  readonly #recordsAt: string | undefined;

  constructor(recordsAt?: string) {
    this.#recordsAt = recordsAt;
  }

  /** Whether the text could end at `used`. */
  get isAtTop(): boolean {
    return this.#expects === "top";
  }

  /** The bounds of the whole records in `bytes`, which start where the last call's use ended. */
  *in(bytes: Buffer, isLast: boolean): Generator<[start: number, end: number]> {
    for (this.used = 0; this.used < bytes.length; ) {
      const start = this.used;
      const byte = bytes[start];
      if (isSpace(byte) || this.#passes(byte)) {
        this.used++;
        continue;
      }
      if (
        this.#recordsAt !== undefined &&
        (this.#expects === "top" || this.#expects === "member")
      ) {
        const end = this.#afterWrapping(bytes, start, isLast);
        if (end < 0) return;
        this.used = end;
        continue;
      }
      if (this.#expects === "comma" || byte === COMMA || closes(byte)) {
        this.problem = `not valid JSON (${this.#expects === "comma" ? "a comma or ]" : "a value"} is missing)`;
        return;
      }
      const end = valueEnd(bytes, start, isLast);
      if (end < 0) return;
      this.used = end;
      if (this.#expects !== "top") this.#expects = "comma";
      yield [start, end];
    }
  }

  /** Takes a bracket or comma of an array at the top. */
  #passes(byte: number): boolean {
    const expects = this.#expects;
    const isWrapped = this.#recordsAt !== undefined;
    if (byte === OPEN_BRACKET && expects === "top" && !isWrapped) this.#expects = "first";
    if (byte === COMMA && expects === "comma") this.#expects = "element";
    if (byte === CLOSE_BRACKET && (expects === "first" || expects === "comma")) {
      this.#expects = isWrapped ? "member" : "top";
    }
    return this.#expects !== expects;
  }

  /** Takes a part of the object around the records. -1 if it goes on beyond the bytes, or is wrong. */
  #afterWrapping(bytes: Buffer, start: number, isLast: boolean): number {
    const byte = bytes[start];
    const isInside = this.#expects === "member";
    if (isInside && byte === QUOTE) return this.#afterMember(bytes, start, isLast);
    if (!isInside && byte === OPEN_BRACE) [this.#expects, this.#hasFoundList] = ["member", false];
    else if (isInside && byte === CLOSE_BRACE && this.#hasFoundList) this.#expects = "top";
    else if (!isInside || byte !== COMMA) {
      this.problem = `its card says that it is an object with a list under ${showName(this.#recordsAt ?? "")}`;
      return -1;
    }
    return start + 1;
  }

  /** Passes over a key and its value, or enters the list of records. */
  #afterMember(bytes: Buffer, start: number, isLast: boolean): number {
    const keyEnd = valueEnd(bytes, start, isLast);
    if (keyEnd < 0) return -1;
    let at = keyEnd;
    while (isSpace(bytes[at]) || bytes[at] === COLON) at++;
    if (at === bytes.length) return -1;
    if (
      bytes[at] !== OPEN_BRACKET ||
      parseOrSkip(bytes.subarray(start, keyEnd)) !== this.#recordsAt
    ) {
      return valueEnd(bytes, at, isLast);
    }
    [this.#expects, this.#hasFoundList] = ["first", true];
    return at + 1;
  }
}

/** -1 if the value goes on beyond the bytes. */
function valueEnd(bytes: Buffer, start: number, isLast: boolean): number {
  let depth = 0;
  for (let at = start; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) {
      at = closingQuote(bytes, at);
      if (at < 0) return -1;
      if (depth === 0) return at + 1;
    } else if ((byte & ~BRACE_BIT) === OPEN_BRACKET) depth++;
    else if (depth === 0 && (closes(byte) || byte === COMMA || isSpace(byte))) return at;
    else if (closes(byte) && --depth === 0) return at + 1;
  }
  return isLast && depth === 0 ? bytes.length : -1;
}

function closingQuote(bytes: Buffer, opening: number): number {
  for (let at = bytes.indexOf(QUOTE, opening + 1); at >= 0; at = bytes.indexOf(QUOTE, at + 1)) {
    let backslashes = 0;
    while (bytes[at - 1 - backslashes] === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return -1;
}

function closes(byte: number): boolean {
  return (byte & ~BRACE_BIT) === CLOSE_BRACKET;
}
