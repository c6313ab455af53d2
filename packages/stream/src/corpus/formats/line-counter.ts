import { formatCount } from "@pairmill/core/internal";
import { showLocation } from "../../storage/location.ts";
import { findByte } from "../kernel/find-byte.ts";
import type { Stretch } from "./record-text.ts";
import { NEWLINE } from "./text/lines.ts";

/** A stream cannot be read again, so its lines are counted in case a message needs one. */
export class LineCounter {
  #line = 1;
  #stretch: Stretch | undefined;
  readonly #location: string;
  readonly #lineEnd: number;

  constructor(location: string, lineEnd: number = NEWLINE) {
    this.#location = location;
    this.#lineEnd = lineEnd;
  }

  /** The file and line of an offset in the stretch at hand, or of the text that comes next. */
  readonly describe = (byteOffset: number): string => {
    const stretch = this.#stretch;
    const within = stretch ? this.#countIn(stretch.bytes, byteOffset - stretch.start) : 0;
    return `${showLocation(this.#location)}, line ${formatCount(this.#line + within)}`;
  };

  pass(bytes: Uint8Array): void {
    this.#line += this.#countIn(bytes, bytes.length);
  }

  async *follow(stretches: AsyncIterable<Stretch>): AsyncGenerator<Stretch> {
    for await (const stretch of stretches) {
      this.#stretch = stretch;
      yield stretch;
      this.#stretch = undefined;
      this.pass(stretch.bytes.subarray(0, stretch.used));
    }
  }

  #countIn(bytes: Uint8Array, end: number): number {
    return findByte(this.#lineEnd, bytes, 0, end);
  }
}
