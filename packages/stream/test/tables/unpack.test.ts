import fc from "fast-check";
import { snappyUncompress } from "hyparquet";
import { expect, test } from "vitest";
import { unpackHadoopLz4 } from "../../src/corpus/formats/table/lz4-frame.ts";
import { unpackSnappy } from "../../src/corpus/kernel/unpack.ts";

/** Literal bytes, then a copy of earlier output. */
const steps = fc.array(
  fc.record({
    literal: fc.uint8Array({ minLength: 1, maxLength: 300, size: "max" }),
    reach: fc.oneof(fc.nat(20), fc.nat(2000)),
    length: fc.integer({ min: 4, max: 64 }),
    isWide: fc.boolean(),
  }),
  { minLength: 1, maxLength: 12 },
);

const lz4Extra = (length: number): number[] =>
  length < 15 ? [] : [...Array(Math.floor((length - 15) / 255)).fill(255), (length - 15) % 255];

test("Snappy and LZ4 blocks unpack as copying byte by byte does, and only to their own size", () => {
  const property = fc.property(steps, (all) => {
    const [text, snappy, lz4]: number[][] = [[], [], []];
    for (const { literal, reach, length, isWide } of all) {
      text.push(...literal);
      const distance = 1 + (reach % text.length);
      for (let i = 0; i < length; i++) text.push(text[text.length - distance]);
      const [size, low, high] = [literal.length - 1, distance & 255, distance >> 8];
      snappy.push(...(size < 60 ? [size << 2] : [61 << 2, size & 255, size >> 8]), ...literal);
      if (length < 12) snappy.push(1 | ((length - 4) << 2) | (high << 5), low);
      else
        snappy.push(((length - 1) << 2) | (isWide ? 3 : 2), low, high, ...(isWide ? [0, 0] : []));
      lz4.push((Math.min(15, literal.length) << 4) | Math.min(15, length - 4));
      lz4.push(...lz4Extra(literal.length), ...literal, low, high, ...lz4Extra(length - 4));
    }
    const packed = Buffer.from([128 | (text.length & 127), text.length >> 7, ...snappy]);
    for (const [unpack, input] of [
      [snappyUncompress, packed],
      [unpackSnappy, packed],
      [unpackHadoopLz4, Buffer.from([...lz4, 0])],
    ] as const) {
      const output = Buffer.alloc(text.length);
      unpack(input, output);
      expect(output.equals(Buffer.from(text))).toBe(true);
      expect(() => unpack(input, Buffer.alloc(text.length - 1))).toThrow();
      expect(() => unpack(input.subarray(0, -1), output)).toThrow();
    }
  });
  fc.assert(property, { numRuns: 100 });
});

test("a copy from before the start, or from no distance, is damage", () => {
  for (const distance of [0, 2]) {
    expect(() => unpackSnappy(Buffer.of(5, 0, 97, 1, distance), Buffer.alloc(5))).toThrow();
    expect(() => unpackHadoopLz4(Buffer.of(16, 97, distance, 0, 0), Buffer.alloc(5))).toThrow();
  }
});
