// Writes src/unicode/*.generated.ts. The versions are those of Hugging Face `tokenizers`:
// Unicode 16 in its regex engine, Unicode 9 in its normalizer.
import { writeFileSync } from "node:fs";
import { CharClass, Stability } from "../src/unicode/kinds.ts";
import { CODE_POINTS, RUN_VALUES } from "../src/unicode/runs.ts";

async function load<T>(path: string, version = 16): Promise<T> {
  return (await import(`@unicode/unicode-${version}.0.0/${path}.mjs`)).default;
}

function codePoints(property: string, version = 16): Promise<number[]> {
  return load(`${property}/code-points`, version);
}

/** A table with the value of the last listed property that holds each code point, or else 0. */
async function tableOf(values: [property: string, value: number][]): Promise<Uint8Array> {
  const table = new Uint8Array(CODE_POINTS);
  for (const [property, value] of values) {
    for (const codePoint of await codePoints(property)) table[codePoint] = value;
  }
  return table;
}

function runsOf(table: Uint8Array): number[] {
  const runs: number[] = [];
  for (let start = 0, end = 1; start < CODE_POINTS; end++) {
    if (table[end] === table[start]) continue;
    runs.push((end - start) * RUN_VALUES + table[start]);
    start = end;
  }
  return runs;
}

function write(name: string, constants: Record<string, [type: string, value: unknown]>): void {
  const lines = Object.entries(constants).map(
    ([constant, [type, value]]) => `export const ${constant}: ${type} = ${JSON.stringify(value)};`,
  );
  const header = "// Written by scripts/unicode-tables.ts from the Unicode Character Database.";
  const file = new URL(`../src/unicode/${name}.generated.ts`, import.meta.url);
  writeFileSync(file, `${[header, ...lines].join("\n")}\n`);
}

async function classRuns(): Promise<number[]> {
  const table = await tableOf([
    ["General_Category/Uppercase_Letter", CharClass.Upper],
    ["General_Category/Titlecase_Letter", CharClass.Upper],
    ["General_Category/Lowercase_Letter", CharClass.Lower],
    ["General_Category/Modifier_Letter", CharClass.Caseless],
    ["General_Category/Other_Letter", CharClass.Caseless],
    ["General_Category/Mark", CharClass.Mark],
    ["General_Category/Number", CharClass.Number],
    ["Binary_Property/White_Space", CharClass.Blank],
  ]);
  table[0x0a] = table[0x0d] = CharClass.Newline;
  return runsOf(table);
}

/** Unicode never changes how assigned characters normalize, so any Node can tell these facts. */
async function stabilityRuns(form: "NFC" | "NFKC"): Promise<number[]> {
  const table = new Uint8Array(CODE_POINTS);
  for (const codePoint of await codePoints("General_Category/Unassigned", 9)) {
    table[codePoint] = Stability.Unassigned;
  }
  const assigned = [...table.keys()].filter((codePoint) => table[codePoint] === 0);
  const chars = assigned.map((codePoint) => String.fromCodePoint(codePoint));
  const composites = chars.filter((char) => char.normalize("NFC") === char);
  const joiners = new Set(composites.flatMap((char) => [...char.normalize("NFD")].slice(1)));
  // U+0345 alone has the highest combining class: every other mark moves in front of it.
  const reorders = (char: string): boolean =>
    char === "\u0345" || `\u0345${char}`.normalize("NFD").endsWith("\u0345");
  chars.forEach((char, i) => {
    const [first] = char.normalize(form === "NFC" ? "NFD" : "NFKD");
    const changes = char.normalize(form) !== char;
    if (joiners.has(first)) table[assigned[i]] = Stability.Joins;
    else if (reorders(first)) table[assigned[i]] = changes ? Stability.Joins : Stability.Reorders;
    else if (changes) table[assigned[i]] = Stability.Changes;
  });
  return runsOf(table);
}

const RUNS = "readonly number[]";

write("classes", { CLASS_RUNS: [RUNS, await classRuns()] });
write("stability", {
  NFC_RUNS: [RUNS, await stabilityRuns("NFC")],
  NFKC_RUNS: [RUNS, await stabilityRuns("NFKC")],
});
