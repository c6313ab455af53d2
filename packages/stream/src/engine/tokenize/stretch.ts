// The part of a corpus that one rank tokenizes, or that is left after a kill. Shards may be cut inside
// a document and token files may not, so a place is named by a position and the document ends after it.
import { END } from "../../corpus/files/ranges.ts";
import type { Corpus } from "../../corpus/open-corpus.ts";
import { planBytes, type Shard } from "../../corpus/plan/plan.ts";
import { isOneDocument } from "../../corpus/steps/read-job.ts";

/** The start of a document: read a file from a position, and pass this many document ends. */
export interface Cursor {
  /** An index into the plan's files. */
  file: number;
  position: number;
  ends: number;
}

export interface Stretch {
  start: Cursor;
  stop: Cursor;
}

/** The ranks' stretches follow each other, and hold about as many stored bytes each. */
export function stretchOf(corpus: Corpus, rank: number, worldSize: number): Stretch {
  const bytes = planBytes(corpus.plan);
  const [start, stop] = [rank, rank + 1].map((index) =>
    cursorAfter(corpus, index < worldSize ? (bytes * index) / worldSize : END),
  );
  return { start, stop };
}

function cursorAfter({ job, plan }: Corpus, storedBytes: number): Cursor {
  let before = 0;
  for (const { file, range, bytes } of plan.shards) {
    const [position] = range;
    if (before >= storedBytes) {
      if (position === 0) return { file, position, ends: 0 };
      // The document that is open here, or else the next one, goes to the rank before.
      if (!isOneDocument(plan.files.get(file), job.reading)) return { file, position, ends: 1 };
    }
    before += bytes;
  }
  return { file: plan.files.length, position: 0, ends: 0 };
}

type Position = Pick<Cursor, "file" | "position">;

/** The corpus from one position up to another, or to its end. */
export function between(corpus: Corpus, from: Position, to?: Position): Corpus {
  const within = (file: number, bound: Position): number =>
    file === bound.file ? bound.position : file < bound.file ? END : 0;
  const shards = corpus.plan.shards.flatMap((shard): Shard[] => {
    const start = Math.max(shard.range[0], within(shard.file, from));
    const end = Math.min(shard.range[1], to ? within(shard.file, to) : END);
    return start < end ? [{ ...shard, range: [start, end] }] : [];
  });
  return { ...corpus, plan: { ...corpus.plan, shards } };
}
