import { type Lz4Block, unpackLz4 } from "../../kernel/unpack.ts";

const MAGIC = 0x184d2204;
const HAS_SIZE = 0x08;
const HAS_BLOCK_CHECKSUMS = 0x10;
const HAS_CHECKSUM = 0x04;
const IS_STORED = 2 ** 31;

/** Fills `output` from LZ4 frames, as Arrow packs a buffer. */
export function unpackLz4Frames(input: Buffer, output: Uint8Array): void {
  const blocks: Lz4Block[] = [];
  for (let at = 0; at < input.length; ) {
    if (input.readUInt32LE(at) !== MAGIC) throw new Error("a block is not an LZ4 frame");
    const flags = input[at + 4];
    at += flags & HAS_SIZE ? 15 : 7;
    for (let word = input.readUInt32LE(at); word !== 0; word = input.readUInt32LE(at)) {
      const end = at + 4 + (word % IS_STORED);
      blocks.push({ start: at + 4, end, isStored: word >= IS_STORED });
      at = flags & HAS_BLOCK_CHECKSUMS ? end + 4 : end;
    }
    at += flags & HAS_CHECKSUM ? 8 : 4;
  }
  unpackLz4(input, blocks, output);
}

/** Fills `output` from blocks as Hadoop frames them, or from the bare block of other writers. */
export function unpackHadoopLz4(input: Buffer, output: Uint8Array): void {
  const blocks: Lz4Block[] = [];
  let [at, unpackedBytes] = [0, 0];
  while (at + 8 <= input.length) {
    unpackedBytes += input.readUInt32BE(at);
    const start = at + 8;
    at = start + input.readUInt32BE(at + 4);
    blocks.push({ start, end: at });
  }
  const isFramed = at === input.length && unpackedBytes === output.length;
  unpackLz4(input, isFramed ? blocks : [{ start: 0, end: input.length }], output);
}
