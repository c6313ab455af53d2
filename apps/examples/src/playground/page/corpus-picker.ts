import type { PatternName } from "@pairmill/core";
import type { Job } from "../messages.ts";
import { byId } from "./dom.ts";

/** The texts of sample.ts, which build.ts puts here. */
declare const SAMPLE_TEXTS: Record<string, string>;

const SAMPLE: Omit<Job, "pattern"> = {
  files: Object.entries(SAMPLE_TEXTS).map(([name, text]) => new File([text], name)),
  isSample: true,
};

interface Listeners {
  onJob(job: Job): void;
  showProblem(message: string, hint: string): void;
}

/** The ways to say what to train on: dropping or choosing files, the sample, and the pattern. */
export class CorpusPicker {
  readonly #pattern = byId<HTMLSelectElement>("pattern");
  readonly #listeners: Listeners;
  #corpus = SAMPLE;

  constructor(listeners: Listeners) {
    this.#listeners = listeners;
    const input = byId<HTMLInputElement>("files");
    byId("choose").addEventListener("click", () => input.click());
    input.addEventListener("change", () => {
      this.#takeFiles(Array.from(input.files ?? []));
      // Otherwise choosing the same file again, once mended, would be no change.
      input.value = "";
    });
    byId("sample").addEventListener("click", () => this.takeSample());
    this.#pattern.addEventListener("change", () => this.#take(this.#corpus));
    this.#acceptDrops();
  }

  takeSample(): void {
    this.#take(SAMPLE);
  }

  /** Goes back to what the tokenizer on show was trained on, if there is one. */
  settleOn(job: Job | undefined): void {
    this.#corpus = job ?? SAMPLE;
    if (job) this.#pattern.value = job.pattern;
  }

  #takeFiles(files: File[]): void {
    if (files.length > 0) this.#take({ files, isSample: false });
  }

  #take(corpus: Omit<Job, "pattern">): void {
    this.#corpus = corpus;
    this.#listeners.onJob({ ...corpus, pattern: this.#pattern.value as PatternName });
  }

  /** Anywhere on the page, since a near miss would make the browser leave it to show the file. */
  #acceptDrops(): void {
    const { classList } = byId("drop");
    addEventListener("dragover", (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      classList.add("over");
    });
    addEventListener("dragleave", () => classList.remove("over"));
    addEventListener("drop", (event) => {
      classList.remove("over");
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      const { items, files } = event.dataTransfer;
      const entries = Array.from(items, (item) => item.webkitGetAsEntry());
      const folder = entries.find((entry) => entry?.isDirectory);
      if (!folder) this.#takeFiles(Array.from(files));
      else this.#listeners.showProblem(`“${folder.name}” is a folder`, "drop the files inside it");
    });
  }
}
