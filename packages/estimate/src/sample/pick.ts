// Chooses what to read, so that every stored byte of the corpus has the same chance.
import { END, type InputFile, isPipe } from "@pairmill/stream/internal";
import { sumOf } from "../sum-of.ts";
import { foldOf } from "./folds.ts";

/** Rare words cluster, so many small blocks say far more than a few large ones. */
const BLOCK_BYTES = 4096;
/** Beyond this many, blocks grow instead, which bounds the list of parts. */
const MAX_BLOCKS = 2 ** 18;
/** Where starting to read is costly, the sample is at least this many excerpts, if it can be. */
const EXCERPTS = 64;
/** From about one compressed block to about one page of a column. */
const EXCERPT_BYTES = { least: 2 ** 15, most: 2 ** 18 };

/** A part of a file to read. */
export interface Part {
  file: InputFile;
  range: [start: number, end: number];
  /** Its stored bytes. Reading of an open-ended range stops after about this many. */
  bytes: number;
  /** The stored bytes of the corpus that it represents. */
  weightBytes: number;
  /** The fold that gets all its text, or null if each fold gets a slice. */
  fold: number | null;
}

/** Whether its positions are bytes, so that a small block costs little more than its size. */
export const isReadInBlocks = (file: InputFile): boolean => file.length === file.size;

/** In random order, so that the parts up to any point are a fair sample too. */
export function pickSample(
  files: readonly InputFile[],
  probeBytes: number,
  seed: number,
  usesBlocks: boolean,
): Part[] {
  const random = seeded(seed);
  const fraction = Math.min(1, probeBytes / sumOf(files, ({ size }) => size));
  const inBlocks = (file: InputFile): boolean => usesBlocks && fraction < 1 && isReadInBlocks(file);
  const blockBytes = Math.max(BLOCK_BYTES, Math.ceil(probeBytes / MAX_BLOCKS));
  const { least, most } = EXCERPT_BYTES;
  const excerptBytes = Math.min(most, Math.max(least, probeBytes / EXCERPTS));
  const others = files.filter((file) => !inBlocks(file));
  const parts = [
    ...pickBlocks(files.filter(inBlocks), fraction, blockBytes, random),
    ...pickExcerpts(others, fraction, Math.min(probeBytes, excerptBytes), random),
  ].map((part) => (isPipe(part.file) ? { ...part, bytes: probeBytes } : part));

  for (let last = parts.length - 1; last > 0; last--) {
    const other = Math.floor(random() * (last + 1));
    [parts[last], parts[other]] = [parts[other], parts[last]];
  }
  return parts;
}

/** Stratified sampling: cuts the sequence of all blocks into equal strata, and takes one from each. */
function* pickBlocks(
  files: readonly InputFile[],
  fraction: number,
  blockBytes: number,
  random: () => number,
): Generator<Part> {
  const blocksOf = (file: InputFile): number => Math.ceil(file.size / blockBytes);
  const blocks = sumOf(files, blocksOf);
  const strata = Math.ceil(blocks * fraction);
  let [index, firstBlock] = [0, 0];
  for (let stratum = 0; stratum < strata; stratum++) {
    const [from, to] = [stratum, stratum + 1].map((edge) => Math.floor((edge * blocks) / strata));
    const block = from + Math.floor(random() * (to - from));
    while (block >= firstBlock + blocksOf(files[index])) firstBlock += blocksOf(files[index++]);
    const file = files[index];
    const start = (block - firstBlock) * blockBytes;
    const bytes = Math.min(blockBytes, file.size - start);
    const range: Part["range"] = [start, start + bytes < file.size ? start + bytes : END];
    yield { file, range, bytes, weightBytes: bytes * (to - from), fold: foldOf(stratum) };
  }
}

/**
 * Takes the start of each span, which is a whole stream or a range of a table's rows. Where that
 * start would be too short to read, systematic sampling picks fewer spans and reads more of each.
 */
function* pickExcerpts(
  files: readonly InputFile[],
  fraction: number,
  excerptBytes: number,
  random: () => number,
): Generator<Part> {
  const chanceOf = (spanBytes: number): number =>
    Math.min(1, fraction * Math.max(1, spanBytes / excerptBytes));
  const allChances = sumOf(files, (file) => chanceOf(file.size));
  // However small the sample is, at least one span is picked.
  let turn = 1 - random() * Math.min(1, allChances);
  let assigned = 0;
  for (const file of files) {
    const rows = fraction === 1 || isReadInBlocks(file) ? null : file.length;
    const spans = Math.max(
      1,
      Math.min(rows ?? 1, Math.floor((fraction * file.size) / excerptBytes)),
    );
    const spanBytes = file.size / spans;
    const chance = isPipe(file) ? 1 : chanceOf(spanBytes);
    const bytes = (fraction * spanBytes) / chance;
    for (let span = 0; span < spans; span++) {
      turn += chance;
      if (turn < 1) continue;
      turn--;
      const start = Math.floor((span * (rows ?? 0)) / spans);
      const end = rows === null ? END : start + Math.max(1, Math.round((rows * bytes) / file.size));
      yield {
        file,
        range: [start, end < (rows ?? 0) ? end : END],
        bytes,
        weightBytes: spanBytes / chance,
        fold: chance < 1 ? foldOf(assigned++) : null,
      };
    }
  }
}

/** Numbers from 0 up to 1: a counter, scrambled by MurmurHash3's finalizer. */
function seeded(seed: number): () => number {
  let counter = seed | 0;
  return () => {
    counter = (counter + 0x9e3779b9) | 0;
    let bits = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}
