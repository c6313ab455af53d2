// How training is going, and how it ended.
import { escapeControls, formatBytes, formatCount } from "@pairmill/core";
import type { Job, Reply } from "../messages.ts";
import { byId } from "./dom.ts";

type ReplyOf<Type> = Extract<Reply, { type: Type }>;

const NAMED_FILES = 3;

export function showProgress({ phase, done, total }: ReplyOf<"progress">): void {
  // Each phase has half of the bar.
  const share = total > 0 ? done / total : 0;
  byId<HTMLProgressElement>("progress").value = (phase === "count" ? share : 1 + share) / 2;
  byId("phase").textContent =
    phase === "count"
      ? `Counting words: ${formatBytes(done)} of ${formatBytes(total)}`
      : `Learning merges: ${formatCount(done)}`;
  byId("training").hidden = false;
  byId("outcome").replaceChildren();
}

export function showTrained({ job, vocabSize, seconds, emptyFiles }: ReplyOf<"trained">): void {
  const bytes = formatBytes(job.files.reduce((sum, { size }) => sum + size, 0));
  const leftOut = emptyFiles.length > 0 ? ` Left out as empty: ${listOf(emptyFiles)}.` : "";
  byId("corpus").textContent = `The tokenizer on show was trained on ${describe(job)}.${leftOut}`;
  showEnd(`${formatCount(vocabSize)} tokens from ${bytes} in ${seconds.toFixed(2)}s`);
}

export function clearProblem(): void {
  byId("problem").replaceChildren();
}

export function showProblem(message: string, hint?: string): void {
  byId("outcome").replaceChildren();
  const sentences = hint ? [message, hint] : [message];
  const text = sentences.map((words) => `${words[0].toUpperCase()}${words.slice(1)}.`).join(" ");
  byId("problem").textContent = escapeControls(text);
}

export function showEnd(outcome = ""): void {
  // Cancel is about to vanish, and the keyboard's place must not vanish with it.
  if (document.activeElement === byId("cancel")) byId("pattern").focus();
  byId("training").hidden = true;
  byId("outcome").textContent = outcome;
}

function describe({ files, isSample }: Job): string {
  if (isSample) return `the Universal Declaration of Human Rights in ${files.length} translations`;
  return listOf(files.map(({ name }) => name));
}

function listOf(files: string[]): string {
  const names = files.slice(0, NAMED_FILES).map((name) => `“${escapeControls(name)}”`);
  if (files.length > NAMED_FILES) names.push(`${formatCount(files.length - NAMED_FILES)} more`);
  return new Intl.ListFormat("en-GB").format(names);
}
