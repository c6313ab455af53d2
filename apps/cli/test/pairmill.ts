// Runs the built command as a user would.
import { type ChildProcess, spawn } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export { prose, random } from "../../../packages/stream/test/prose.ts";
export { scratchFolder } from "../../../packages/stream/test/scratch-folder.ts";

export const CLI = fileURLToPath(new URL("../dist/pairmill.js", import.meta.url));

/** Those after `PATH` keep the command away from the real Hub and from AWS. */
const INHERITED = [
  "PATH",
  "HF_ENDPOINT",
  "HF_TOKEN",
  "HF_TOKEN_PATH",
  "AWS_ENDPOINT_URL",
  "AWS_EC2_METADATA_DISABLED",
  "AWS_CONFIG_FILE",
  "AWS_SHARED_CREDENTIALS_FILE",
];

export interface Outcome {
  /** The exit code, or the name of the signal that ended it. */
  status: number | string | null;
  stdout: string;
  stderr: string;
}

/** A string is split at its spaces. */
type CommandLine = string | string[];

export function start(folder: string, line: CommandLine, shellSetup?: string) {
  const words = [CLI, ...(typeof line === "string" ? line.split(" ").filter(Boolean) : line)];
  const options = {
    cwd: folder,
    env: Object.fromEntries(INHERITED.map((name) => [name, process.env[name]])),
  };
  const child: ChildProcess = shellSetup
    ? spawn("sh", ["-c", `${shellSetup}; exec "$@"`, "sh", process.execPath, ...words], options)
    : spawn(process.execPath, words, options);
  onTestFinished(() => void child.kill("SIGKILL"));
  const seen = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name]?.setEncoding("utf8").on("data", (text) => {
      seen[name] += text;
    });
  }
  child.stdin?.on("error", () => {});
  const ended = new Promise<Outcome>((resolve) => {
    child.on("close", (code, signal) => resolve({ status: code ?? signal, ...seen }));
  });
  /** Resolves once stderr matches, and fails if the process ends first. */
  const says = (pattern: RegExp) =>
    new Promise<void>((resolve, reject) => {
      const check = () => pattern.test(seen.stderr) && resolve();
      child.stderr?.on("data", check);
      check();
      ended.then(() => reject(new Error(`never said ${pattern}:\n${seen.stderr}`)));
    });
  return { child, ended, says };
}

export function run(folder: string, line: CommandLine, stdin: string | Uint8Array = "") {
  const { child, ended } = start(folder, line);
  child.stdin?.end(stdin);
  return ended;
}

/** Runs a command that must succeed, and gives its `--json` result with the warnings it printed. */
export async function runJson(folder: string, line: CommandLine, stdin?: string) {
  const words = typeof line === "string" ? `${line} --json` : [...line, "--json"];
  const { status, stdout, stderr } = await run(folder, words, stdin);
  if (status !== 0) throw new Error(`exit ${status}:\n${stderr}`);
  const events = stderr
    .split("\n")
    .filter(Boolean)
    .map((event) => JSON.parse(event));
  const warnings = events.filter(({ type }) => type === "warning").map(({ message }) => message);
  return { ...JSON.parse(stdout), events, warnings };
}

/** An outcome as one text, without what varies between runs. */
export function transcript({ status, stdout, stderr }: Outcome): string {
  return `${stderr}${stdout}exit ${status}`
    .replace(
      /^([\w >-]+: )?(Working|Finding|Counting|Loading|Learning|Measuring|Encoding|Writing).*\n/gm,
      "",
    )
    .replace(/\b\d+(\.\d)?s\b/g, "0.0s");
}

export function tokenizerText(folder: string, output = "out"): string {
  return readFileSync(join(folder, output, "tokenizer.json"), "utf8");
}

/** The content of all the files below a folder, to search for a secret. */
export function everyFileIn(folder: string): string {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1"))
    .join();
}
