// Chooses what to read, so that every stored byte of the corpus has the same chance.
import { END, type InputFile, isPipe, type Range, storedBytesOf } from "@pairmill/stream/internal";
import { roundOf } from "./rounds.ts";

/** Rare words come in bursts, so many small blocks tell far more than a few large ones. */
const BLOCK_BYTES = 4096;
/** Beyond this many, blocks grow instead, which bounds the list of parts. */
const MAX_BLOCKS = 2 ** 18;
/** Where starting to read is costly, the sample is at least this many stretches, if it can be. */
const STRETCHES = 64;
/** From about one compressed block to about one page of a column. */
const STRETCH_BYTES = { least: 2 ** 15, most: 2 ** 18 };

/** A part of a file to read. */
export interface Part {
  file: InputFile;
  range: Range;
  /** Its stored bytes. A range that runs on is left after about as many. */
  bytes: number;
  /** The stored bytes of the corpus that it speaks for. */
  standsFor: number;
  /** The round that gets all its text, or null if each round gets a slice. */
  round: number | null;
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
  const share = Math.min(1, probeBytes / storedBytesOf(files));
  const inBlocks = (file: InputFile): boolean => usesBlocks && share < 1 && isReadInBlocks(file);
  const blockBytes = Math.max(BLOCK_BYTES, Math.ceil(probeBytes / MAX_BLOCKS));
  const { least, most } = STRETCH_BYTES;
  const stretchBytes = Math.min(most, Math.max(least, probeBytes / STRETCHES));
  const others = files.filter((file) => !inBlocks(file));
  const parts = [
    ...pickBlocks(files.filter(inBlocks), share, blockBytes, random),
    ...pickStretches(others, share, Math.min(probeBytes, stretchBytes), random),
  ].map((part) => (isPipe(part.file) ? { ...part, bytes: probeBytes } : part));

  for (let last = parts.length - 1; last > 0; last--) {
    const other = Math.floor(random() * (last + 1));
    [parts[last], parts[other]] = [parts[other], parts[last]];
  }
  return parts;
}

/** Lines all the blocks up, cuts the line into equal strata, and takes one block from each. */
function* pickBlocks(
  files: readonly InputFile[],
  share: number,
  blockBytes: number,
  random: () => number,
): Generator<Part> {
  const blocksOf = (file: InputFile): number => Math.ceil(file.size / blockBytes);
  const blocks = files.reduce((sum, file) => sum + blocksOf(file), 0);
  const strata = Math.ceil(blocks * share);
  let [index, firstBlock] = [0, 0];
  for (let stratum = 0; stratum < strata; stratum++) {
    const [from, to] = [stratum, stratum + 1].map((edge) => Math.floor((edge * blocks) / strata));
    const block = from + Math.floor(random() * (to - from));
    while (block >= firstBlock + blocksOf(files[index])) firstBlock += blocksOf(files[index++]);
    const file = files[index];
    const start = (block - firstBlock) * blockBytes;
    const bytes = Math.min(blockBytes, file.size - start);
    const range: Range = [start, start + bytes < file.size ? start + bytes : END];
    yield { file, range, bytes, standsFor: bytes * (to - from), round: roundOf(stratum) };
  }
}

/**
 * Takes the start of each span: of a whole stream, or of a run of a table's rows. Spans whose share
 * would be too short to read take turns at giving a longer one.
 */
function* pickStretches(
  files: readonly InputFile[],
  share: number,
  stretchBytes: number,
  random: () => number,
): Generator<Part> {
  const chanceOf = (spanBytes: number): number =>
    Math.min(1, share * Math.max(1, spanBytes / stretchBytes));
  const allChances = files.reduce((sum, file) => sum + chanceOf(file.size), 0);
  // However small the sample, some span's turn must come.
  let turn = 1 - random() * Math.min(1, allChances);
  let dealt = 0;
  for (const file of files) {
    const rows = share === 1 || isReadInBlocks(file) ? null : file.length;
    const spans = Math.max(1, Math.min(rows ?? 1, Math.floor((share * file.size) / stretchBytes)));
    const spanBytes = file.size / spans;
    const chance = isPipe(file) ? 1 : chanceOf(spanBytes);
    const bytes = (share * spanBytes) / chance;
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
        standsFor: spanBytes / chance,
        round: chance < 1 ? roundOf(dealt++) : null,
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
