// Runs each command of any build under `--json`. `worker` has no result, and prints the same events.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { CORPUS } from "./corpus.ts";

/** Later lines read what earlier ones wrote. */
const COMMAND_LINES = [
  "train a.jsonl --eos-token </s> --vocab-size 300 -o out",
  "train a.txt --base out --add 5 -o more",
  "count a.jsonl --eos-token </s> -o a.counts",
  "merge a.counts -o a.counts.tsv",
  "partition a.jsonl --parts 2 -o parts",
  "estimate a.jsonl",
  "inspect a.csv",
  "inspect a.counts",
  "inspect out",
  "inspect .pairmill",
  "run recipe.yaml --dry-run",
  "run recipe.yaml",
  "encode out ids.txt",
  "decode out ids.txt",
  "tokenize out a.jsonl --append-eos -o ids.npy",
  "export out --to hf -o copy",
  "eval out --on a.txt",
  "train missing.txt -o none",
];

const RECIPE = `nodes:
  - { id: text, op: source, paths: a.jsonl }
  - { id: small, op: train, inputs: text, vocabSize: 260 }
  - { id: scores, op: eval, inputs: small, on: a.txt, output: scores.json }`;

/** For each command line, its exit code and the members of its result and of its events. */
export function runCommands(build: string, folder: string): Record<string, string[]> {
  const files = { ...CORPUS, "recipe.yaml": RECIPE, "ids.txt": "70 71 72" };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  const command = join(build, "apps/cli/dist/pairmill.js");
  const outcomes = COMMAND_LINES.map((line) => {
    const words = [command, ...line.split(" "), "--json"];
    const options = { cwd: folder, env: {}, encoding: "utf8" } as const;
    const { status, stdout, stderr } = spawnSync(process.execPath, words, options);
    // Progress depends on the machine's speed, and no program can count on a note.
    const events = objectsIn(stderr).filter(({ type }) => type !== "progress" && type !== "note");
    const members = [
      ...objectsIn(stdout).flatMap((result) => membersOf(result, "")),
      ...events.flatMap((event) => membersOf(event, `(${event.type})`)),
    ];
    return [line, [`exit ${status}`, ...[...new Set(members)].sort()]];
  });
  return Object.fromEntries(outcomes);
}

function objectsIn(output: string): { type?: string }[] {
  return output
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/** `{ a: [{ b: 1 }] }` has the one member `.a[].b: number`. */
function membersOf(value: unknown, path: string): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => membersOf(item, `${path}[]`));
  if (value === null) return [`${path}: null`];
  if (typeof value !== "object") return [`${path}: ${typeof value}`];
  return Object.entries(value).flatMap(([name, member]) => membersOf(member, `${path}.${name}`));
}
