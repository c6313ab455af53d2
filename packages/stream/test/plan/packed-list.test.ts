import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readSettings } from "../../src/corpus/documents/options.ts";
import { PackedList } from "../../src/corpus/files/packed-list.ts";
import { keyOf } from "../../src/engine/run/job.ts";
import { unpackedPlan } from "../read/collect.ts";
import { scratchFolder } from "../scratch-folder.ts";

// A name that is not UTF-8 has lone surrogates.
const item = fc.record({ path: fc.oneof(fc.string(), fc.constant("a\udc80")), size: fc.nat() });
const items = fc
  .array(item, { maxLength: 900, size: "max" })
  .map((all) => all.map((each) => ({ ...each })));

test("a packed list behaves as an array does, and hashes alike", () => {
  fc.assert(
    fc.property(items, fc.nat(900), fc.nat(300), (array, start, length) => {
      const list = new PackedList(array);
      const isEven = ({ size }) => size % 2 === 0;
      const sum = (total, { size }) => total + size;
      expect([...list]).toEqual(array);
      expect(list.length).toBe(array.length);
      expect(list.slice(start, start + length)).toEqual(array.slice(start, start + length));
      expect([...list.filter(isEven)]).toEqual(array.filter(isEven));
      expect(list.find(isEven)).toEqual(array.find(isEven));
      expect(list.every(isEven)).toBe(array.every(isEven));
      expect(list.reduce(sum, 0)).toBe(array.reduce(sum, 0));
      expect(keyOf([null, list, 1])).toBe(keyOf([null, array, 1]));
    }),
    { numRuns: 30 },
  );
});

test("a run that stays packed has room for many more files", async () => {
  const names = Array.from({ length: 600 }, (_, index) => `${1000 + index}.txt`);
  const folder = scratchFolder(Object.fromEntries(names.map((name) => [name, "a"])));
  const room = { bytes: 600 * 1000, fixedBytes: 0, perByte: 1 };
  const plan = (staysPacked) => unpackedPlan([folder], readSettings(), { room, staysPacked });
  await expect(plan(false)).rejects.toThrow("the list of 600 files needs");
  const { files } = await plan(true);
  expect(files.map(({ location }) => location)).toEqual(names.map((name) => join(folder, name)));
});
