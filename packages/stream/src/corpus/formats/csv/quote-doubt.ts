import type { ReadSettings } from "../../documents/options.ts";
import { RecordError } from "../record-batches.ts";
import { NEWLINE, RETURN, TAB } from "../text/lines.ts";
import type { Header } from "./header.ts";
import { type Row, rowAt, usedWidth } from "./rows.ts";

/**
 * Many writers of TSV never quote, and two of their quotes may seem to enclose many rows. So quotes
 * are in doubt until the user settles it, or until a cell spans lines that cannot be rows.
 */
export class QuoteDoubt {
  isOpen: boolean;
  readonly #header: Header;

  constructor(header: Header, { quoting }: ReadSettings) {
    this.isOpen = header.delimiter === TAB && header.names.length > 1 && quoting === null;
    this.#header = header;
  }

  /** Refuses a row that reads as well without quoting. Skipping it would drop many rows as one. */
  check(bytes: Buffer, { bounds }: Row, place: number): void {
    if (!this.isOpen) return;
    const text = bytes.subarray(bounds[0], bounds.at(-1));
    if (!text.includes(NEWLINE) && !text.includes(RETURN)) return;
    if (this.#hasWholeLines(text)) {
      const problem =
        "a quote opens a cell that closes on a later line, but each of those lines is also a whole row";
      const hint =
        'pass `quoting: "none"` if quotes are text, as in Common Voice, or `quoting: "rfc4180"` if cells span lines';
      throw new RecordError(place, "INVALID_RECORD", problem, hint);
    }
    if (bounds.length === 2 * this.#header.names.length) this.isOpen = false;
  }

  #hasWholeLines(text: Buffer): boolean {
    const width = this.#header.names.length;
    for (let at = 0; at < text.length; ) {
      const line = rowAt(text, at, { delimiter: TAB, hasQuoting: false }, true) as Row;
      if (line.bounds.length !== 2 * width && usedWidth(text, line) > 0) return false;
      at = line.end;
    }
    return true;
  }
}
