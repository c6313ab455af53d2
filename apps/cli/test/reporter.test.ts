import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { RUNNING } from "../src/flags/groups.ts";
import { parseValue } from "../src/flags/values.ts";
import { formatRoughly, formatSeconds } from "../src/output/amounts.ts";
import { Reporter } from "../src/output/reporter.ts";

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubEnv("TERM", "xterm");
});
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

function reporterOn(terminal: object) {
  const written: string[] = [];
  const sink = { ...terminal, write: (text: string) => written.push(text) };
  const reporter = new Reporter({}, sink, sink);
  reporter.start();
  return { reporter, written };
}

test("a terminal gets a bar with the rate and time left, which makes way for a warning", () => {
  const { reporter, written } = reporterOn({ isTTY: true, columns: 100 });
  reporter.event({ type: "progress", phase: "count", done: 400e6, total: 1e9 });
  vi.advanceTimersByTime(1900);
  reporter.event({ type: "progress", phase: "count", done: 500e6, total: 1e9 });
  vi.advanceTimersByTime(100);
  reporter.event({ type: "warning", message: "odd \x1b[2J\u202e", hint: "look" });
  expect(written.slice(-3)).toEqual([
    "\r\x1b[KCounting ██████████░░░░░░░░░░ 50%: 500 MB of 1 GB, 50 MB/s, 10s left",
    "\r\x1b[K",
    "warning: odd \\u001b[2J\\u202e\nhint: look\n",
  ]);
});

test("the time left to learn allows for merges getting cheaper", () => {
  const { reporter, written } = reporterOn({});
  reporter.event({ type: "progress", phase: "learn", done: 0, total: 100_000 });
  vi.advanceTimersByTime(1900);
  reporter.event({ type: "progress", phase: "learn", done: 100, total: 100_000 });
  vi.advanceTimersByTime(100);
  expect(written).toEqual(["Learning merges 0%: 100 of 100,000, 50/s, 14s left\n"]);
});

test("no time left is forecast from a phase's first moments", () => {
  const { reporter, written } = reporterOn({});
  vi.advanceTimersByTime(1400);
  reporter.event({ type: "progress", phase: "count", done: 0, total: 4e6 });
  vi.advanceTimersByTime(500);
  reporter.event({ type: "progress", phase: "count", done: 158, total: 4e6 });
  vi.advanceTimersByTime(100);
  expect(written).toEqual(["Counting 0%: 158 B of 4 MB\n"]);
});

test("a log gets plain lines in every phase, and before the first", () => {
  const { reporter, written } = reporterOn({});
  vi.advanceTimersByTime(2000);
  for (const phase of ["count", "load", "learn", "write"] as const) {
    reporter.event({ type: "progress", phase, done: 1500, total: phase === "count" ? null : 6000 });
    vi.advanceTimersByTime(2000);
  }
  expect(written).toEqual([
    "Working, 2.0s so far\n",
    "Counting: 1.5 kB\n",
    "Loading counts 25%: 1.5 kB of 6 kB\n",
    "Learning merges 25%: 1,500 of 6,000\n",
    "Writing 25%: 1.5 kB of 6 kB\n",
  ]);
});

test("amounts round into the next unit", () => {
  expect([9.96, 59.6, 185, 7800, 273600].map(formatSeconds).join()).toBe(
    "10s,1m 00s,3m 05s,2h 10m,3d 04h",
  );
  expect([32512, 3_612_000, 999_900_000, 2e15].map(formatRoughly).join(" ")).toBe(
    "32,512 3.61M 1B 2000T",
  );
});

test("sizes are decimal with a B, and binary with an i or with no B", () => {
  const sizes = ["512MiB", "2GB", "1.5 kb", "2G", "4096", "7B"].map((text) =>
    parseValue(RUNNING.flags.memory, text),
  );
  expect(sizes).toEqual([512 * 2 ** 20, 2e9, 1500, 2 ** 31, 4096, 7]);
});
