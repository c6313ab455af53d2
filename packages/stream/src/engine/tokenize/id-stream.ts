import { noTotals, sumTotals, type TextTotals } from "../../corpus/documents/totals.ts";
import type { Corpus } from "../../corpus/open-corpus.ts";
import { type EncodedPart, encodeCorpus } from "../encode/encode-corpus.ts";
import type { Encoding } from "../encode/encoding-thread.ts";
import { ID_ARRAYS, type Ids } from "../encode/id-writer.ts";
import type { LocalRun } from "../run/run.ts";
import { between, type Cursor, type Stretch } from "./stretch.ts";

/** Some ids, valid until the next are asked for. The `ends` count from `offset` ids before them. */
export interface IdChunk {
  ids: Ids;
  ends: Uint32Array;
  offset: number;
}

/** The ids of a stretch's documents, to be taken a file at a time. */
export class IdStream {
  readonly #parts: AsyncGenerator<EncodedPart>;
  readonly #start: Cursor;
  readonly #bos: IdChunk | undefined;
  readonly #onPart: (part: EncodedPart) => void;
  #part: EncodedPart | undefined;
  /** How much of the part has been taken. */
  #ids = 0;
  #ends = 0;
  #endsToSkip: number;
  #isBetweenDocuments = true;
  #totals = noTotals();

  constructor(
    corpus: Corpus,
    stretch: Stretch,
    encoding: Encoding,
    run: LocalRun,
    onPart: (part: EncodedPart) => void,
  ) {
    const { bosId, dtype } = encoding;
    this.#parts = partsOf(corpus, stretch, encoding, run);
    this.#start = stretch.start;
    this.#endsToSkip = stretch.start.ends;
    this.#onPart = onPart;
    if (bosId === null) return;
    this.#bos = { ids: ID_ARRAYS[dtype].of(bosId), ends: new Uint32Array(0), offset: 0 };
  }

  /** Where to go on from after a `take`. Undefined once the stream has ended. */
  get cursor(): Cursor | undefined {
    return this.#part && { ...this.#part.start, ends: this.#ends };
  }

  /** Of the text before the cursor's position, or of all of it once there is no more. */
  get totals(): TextTotals {
    return this.#totals;
  }

  async hasMore(): Promise<boolean> {
    return (await this.#unfinishedPart()) !== undefined;
  }

  /** The ids up to the first document end at or past this many, or else all that are left. */
  async *take(minTokens: number): AsyncGenerator<IdChunk> {
    let wanted = minTokens;
    for (let part = await this.#unfinishedPart(); part; part = await this.#unfinishedPart()) {
      // A thread cannot know if its part begins a document, so it leaves that one BOS out.
      if (this.#bos && this.#isBetweenDocuments && this.#ends === 0) {
        yield this.#bos;
        wanted--;
      }
      const [offset, first] = [this.#ids, this.#ends];
      let last = wanted > part.ids.length - offset ? part.ends.length : first;
      while (last < part.ends.length && part.ends[last] - offset < wanted) last++;
      this.#advance(part, last + 1);
      const ends = part.ends.subarray(first, this.#ends);
      yield { ids: part.ids.subarray(offset, this.#ids), ends, offset };
      if (last < part.ends.length) return;
      wanted -= this.#ids - offset;
    }
  }

  async close(): Promise<void> {
    await this.#parts.return(undefined);
  }

  /** Moves past the part's first `ends` document ends, or past all of it if it has fewer. */
  #advance(part: EncodedPart, ends: number): void {
    // A shard that lies inside one record gives nothing, and opens no document.
    if (part.ids.length + part.ends.length === 0) return;
    this.#ids = part.ends[ends - 1] ?? part.ids.length;
    this.#ends = Math.min(ends, part.ends.length);
    this.#isBetweenDocuments = part.ends[this.#ends - 1] === this.#ids;
  }

  async #unfinishedPart(): Promise<EncodedPart | undefined> {
    for (;;) {
      const part = this.#part;
      if (part && (this.#ids < part.ids.length || this.#ends < part.ends.length)) return part;
      if (part) this.#totals = sumTotals([{ totals: this.#totals }, part]);
      const next = await this.#parts.next();
      this.#part = next.value;
      if (next.done) return undefined;
      this.#onPart(next.value);
      [this.#ids, this.#ends] = [0, 0];
      // A cursor inside a file never reaches into the next one.
      const { file, position } = this.#start;
      if (position > 0 && next.value.start.file > file) this.#endsToSkip = 0;
      if (this.#endsToSkip > 0) this.#advance(next.value, this.#endsToSkip);
      this.#endsToSkip -= this.#ends;
    }
  }
}

async function* partsOf(
  corpus: Corpus,
  { start, stop }: Stretch,
  encoding: Encoding,
  run: LocalRun,
): AsyncGenerator<EncodedPart> {
  yield* encodeCorpus(between(corpus, start, stop), encoding, run);
  if (stop.ends === 0) return;
  // The last document runs on into the next rank's text, which that rank adds to the totals.
  const rest = between(corpus, stop, { file: stop.file + 1, position: 0 });
  for await (const read of encodeCorpus(rest, encoding, run)) {
    const ends = read.ends.subarray(0, 1);
    yield { ...read, ids: read.ids.subarray(0, ends[0]), ends, totals: noTotals(), storedBytes: 0 };
    if (ends.length > 0) return;
  }
}
