import { expect, test } from "vitest";
import { PASS_COST } from "../src/forecast/passes.ts";
import { forecastTime } from "../src/forecast/time.ts";

// On one core, the expected work takes 40 s to read, 100 s to count and 20 s to sort; and then
// 3 s to load, 50 s for the words and 6 s for the merges.
const MEASURED = {
  startSeconds: 1,
  readSeconds: 40,
  countSeconds: 1e-8,
  sortSeconds: 1e-6,
  perLoadedWord: 1e-7,
  perWordByte: 5e-7,
  perMerge: 2e-4,
};
const SIZE = { distinctWords: 1e7, wordBytes: 1e8, vocabSize: 30_256, startTokens: 256 };

function forecast({
  layout = {},
  learning = {},
  passes = 0,
  scale = { low: 1, expected: 1, high: 1 },
} = {}) {
  const machines = { machines: 1, threads: 1, cores: 8, isFannedOut: false, ...layout };
  return forecastTime(MEASURED, machines, (bound) => ({
    textBytes: 1e10 * scale[bound],
    tableWords: 2e7,
    givenWords: 1e7,
    learning: { ...SIZE, threads: 1, ...learning },
    passes,
  }));
}

test("the time is the start, the counting and the learning, within a factor of 1.9", () => {
  const { seconds, countingSeconds, learningSeconds } = forecast();
  expect(countingSeconds.expected).toBeCloseTo(160);
  expect(learningSeconds.expected).toBeCloseTo(59);
  expect(seconds).toEqual({
    low: expect.closeTo(220 / 1.9),
    expected: expect.closeTo(220),
    high: expect.closeTo(220 * 1.9),
  });
});

test.for([
  ["divides by the threads", { threads: 4 }, 40],
  ["gains nothing from more threads than cores", { threads: 32 }, 20],
  ["divides by the machines", { threads: 4, machines: 5 }, 8],
  ["waits for the one thread that reads a stream", { threads: 8, isFannedOut: true }, 40 + 2.5],
  ["reads a stream on each machine", { threads: 8, machines: 2, isFannedOut: true }, 20 + 1.25],
])("counting %s", ([, layout, seconds]) => {
  const { countingSeconds, learningSeconds } = forecast({ layout });
  expect(countingSeconds.expected).toBeCloseTo(seconds);
  expect(learningSeconds.expected).toBeCloseTo(59);
});

test.for([
  ["shares only the words among its threads", { threads: 5 }, 3 + 10 + 6],
  ["pays for each further merge", { vocabSize: 60_256 }, 3 + 50 + 12],
  ["has no more merges than the words have bytes", { wordBytes: 10_000 }, 3 + 0.005 + 2],
  ["has no merges if the vocabulary is full already", { vocabSize: 100 }, 3 + 50],
])("learning %s", ([, learning, seconds]) => {
  expect(forecast({ learning }).learningSeconds.expected).toBeCloseTo(seconds, 4);
});

test("each pass costs a part of the time for the words", () => {
  expect(forecast({ passes: 12 }).learningSeconds.expected).toBeCloseTo(59 + 12 * 50 * PASS_COST);
});

test("the range widens only when the corpus's own range is wider than the margin", () => {
  const within = forecast({ scale: { low: 0.9, expected: 1, high: 1.1 } });
  expect(within).toEqual(forecast());
  const { low, high } = forecast({ scale: { low: 0.1, expected: 1, high: 5 } }).countingSeconds;
  expect(low).toBeCloseTo(40 + 10 + 20);
  expect(high).toBeCloseTo(40 + 500 + 20);
});
