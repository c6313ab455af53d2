// Writes src/unicode/*.generated.ts. The versions are those of Hugging Face `tokenizers`:
// Unicode 16 in its regex engine, Unicode 9 in its normal forms and accents, 8 in Punctuation and
// 17 in Lowercase. SentencePiece's scripts are those of Unicode 9.
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { slug } from "oniguruma-parser/parser";
import { CharClass, Script, Stability } from "../src/unicode/kinds.ts";
import { CODE_POINTS, RUN_VALUES } from "../src/unicode/runs.ts";
import { reorders } from "../src/unicode/sort-marks.ts";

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
async function stabilityRuns(form: "NFC" | "NFD" | "NFKC" | "NFKD"): Promise<number[]> {
  const table = new Uint8Array(CODE_POINTS);
  for (const codePoint of await codePoints("General_Category/Unassigned", 9)) {
    table[codePoint] = Stability.Unassigned;
  }
  const assigned = [...table.keys()].filter((codePoint) => table[codePoint] === 0);
  const chars = assigned.map((codePoint) => String.fromCodePoint(codePoint));
  const composites = chars.filter((char) => form.endsWith("C") && char.normalize("NFC") === char);
  const joiners = new Set(composites.flatMap((char) => [...char.normalize("NFD")].slice(1)));
  chars.forEach((char, i) => {
    const [first] = char.normalize(form.replace("C", "D"));
    const changes = char.normalize(form) !== char;
    if (joiners.has(first)) table[assigned[i]] = Stability.Joins;
    else if (reorders(first)) table[assigned[i]] = changes ? Stability.Joins : Stability.Reorders;
    else if (changes) table[assigned[i]] = Stability.Changes;
  });
  return runsOf(table);
}

/** As SentencePiece has them: kana and the long vowel mark count as Han. */
async function scriptRuns(): Promise<number[]> {
  const { Script: names } = await load<{ Script: string[] }>("index", 9);
  const others = names.filter((name) => !(name in Script));
  const numberOf = (name: string): number =>
    Script[name as keyof typeof Script] ?? Script.Han + 1 + others.indexOf(name);
  const table = new Uint8Array(CODE_POINTS);
  for (const name of names.filter((name) => name !== "Unknown")) {
    const script = name === "Hiragana" || name === "Katakana" ? Script.Han : numberOf(name);
    for (const codePoint of await codePoints(`Script/${name}`, 9)) table[codePoint] = script;
  }
  table[0x30fc] = Script.Han;
  return runsOf(table);
}

/** The binary properties that a regex may name, each with its short name. */
const BINARY_PROPERTIES = {
  Alphabetic: "Alpha",
  Uppercase: "Upper",
  Lowercase: "Lower",
  White_Space: "WSpace",
  Ideographic: "Ideo",
  Unified_Ideograph: "UIdeo",
  Emoji: "Emoji",
  Emoji_Component: "EComp",
  Emoji_Modifier: "EMod",
  Emoji_Modifier_Base: "EBase",
  Emoji_Presentation: "EPres",
  Extended_Pictographic: "ExtPict",
  Regional_Indicator: "RI",
};

/** Each property's names, and the steps between the edges of its ranges. */
async function properties(): Promise<[string, string][]> {
  const require = createRequire(import.meta.url);
  const aliases: Map<
    string,
    Map<string, string>
  > = require("unicode-property-value-aliases").default;
  aliases.set(
    "Binary_Property",
    new Map(Object.entries(BINARY_PROPERTIES).map(([long, short]) => [short, long])),
  );
  const index = await load<Record<string, string[]>>("index");
  const values = { ...index, Binary_Property: Object.keys(BINARY_PROPERTIES) } as typeof index;
  const rows: [string, string][] = [];
  for (const kind of ["General_Category", "Script", "Binary_Property"]) {
    for (const value of values[kind]) {
      const shorts = [...(aliases.get(kind) ?? [])].filter(([, long]) => long === value);
      const names = new Set([value, ...shorts.map(([short]) => short)].map(slug));
      const ranges = await load<{ begin: number; end: number }[]>(`${kind}/${value}/ranges`);
      const edges = ranges.flatMap(({ begin, end }) => [begin, end]);
      const steps = edges.map((edge, i) => (edge - (edges[i - 1] ?? 0)).toString(36));
      rows.push([[...names].join(" "), steps.join(" ")]);
    }
  }
  return rows;
}

/** Each full case folding, followed by the other characters that fold to it. */
async function foldings(): Promise<string> {
  const groups = new Map<string, string>();
  for (const status of ["C", "F"]) {
    for (const [char, folded] of await load<Map<string, string>>(
      `Case_Folding/${status}/symbols`,
    )) {
      groups.set(folded, (groups.get(folded) ?? "") + char);
    }
  }
  return [...groups].map((group) => group.join(":")).join(" ");
}

/** Each character that has a lower case, followed by that. */
async function lowercases(): Promise<string> {
  const simple = await load<Map<string, string>>("Simple_Case_Mapping/Lowercase/symbols", 17);
  const special = await load<Map<string, string>>("Special_Casing/Lowercase/symbols", 17);
  const changed = [...new Map([...simple, ...special])].filter(([char, lower]) => char !== lower);
  return changed.map((pair) => pair.join(":")).join(" ");
}

/** A regex for Unicode's punctuation and for every ASCII symbol. */
async function punctuationClass(): Promise<string> {
  const ranges = await load<{ begin: number; end: number }[]>(
    "General_Category/Punctuation/ranges",
    8,
  );
  const escaped = (codePoint: number): string => `\\x{${codePoint.toString(16)}}`;
  const spelled = ranges.map(({ begin, end }) =>
    end - begin === 1 ? escaped(begin) : `${escaped(begin)}-${escaped(end - 1)}`,
  );
  return `[$+<=>^\`|~${spelled.join("")}]`;
}

const RUNS = "readonly number[]";

write("classes", { CLASS_RUNS: [RUNS, await classRuns()] });
write("scripts", { SCRIPT_RUNS: [RUNS, await scriptRuns()] });
write("stability", {
  NFC_RUNS: [RUNS, await stabilityRuns("NFC")],
  NFD_RUNS: [RUNS, await stabilityRuns("NFD")],
  NFKC_RUNS: [RUNS, await stabilityRuns("NFKC")],
  NFKD_RUNS: [RUNS, await stabilityRuns("NFKD")],
});
write("properties", {
  PROPERTIES: ["readonly [names: string, steps: string][]", await properties()],
  FOLDINGS: ["string", await foldings()],
});
write("components", {
  LOWERCASE: ["string", await lowercases()],
  ACCENTS: ["string", String.fromCodePoint(...(await codePoints("General_Category/Mark", 9)))],
  PUNCTUATION_CLASS: ["string", await punctuationClass()],
});
