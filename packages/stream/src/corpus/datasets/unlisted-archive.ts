// A long tar, or an archive in a pipe or in another, is read before all its names are known. Its
// READMEs are text in a tree of documents and not in a dataset, so they wait until its end.

import { invalidOption } from "@pairmill/core/internal";
import { showLocation } from "../../storage/location.ts";
import { wholeOf } from "../bytes/byte-reader.ts";
import type { Findings } from "../documents/findings.ts";
import type { FoundFile } from "../files/find-files.ts";
import type { Choice } from "../files/input-file.ts";
import { examplesOf, LeftOut } from "../files/left-out.ts";
import { SourceCensus } from "../files/source-tree.ts";
import { asFile, chosenMembers, clutterKind } from "./archive-members.ts";
import { isDataName } from "./data-files.ts";
import { ALL, type Report } from "./dataset.ts";
import { namesSplit } from "./split-names.ts";
import { MAX_METADATA_BYTES, only } from "./tree.ts";

const MAX_NAMES = 20_000;

export class UnlistedArchive {
  readonly #location: string;
  readonly #choices: Choice[];
  readonly #tree = new Map<string, FoundFile>();
  readonly #census = new SourceCensus();
  #room = MAX_METADATA_BYTES;

  constructor(location: string, choices: Choice[]) {
    this.#location = location;
    this.#choices = choices;
  }

  /** Notes a member that is being read. */
  add(path: string, size: number): void {
    const room = (namesSplit(path) ? 2 : 1) * MAX_NAMES;
    if (this.#tree.size < room) this.#tree.set(path, asFile(this.#location, path, size));
    this.#census.add(path);
  }

  /** Going by the members so far. */
  looksLikeSource(): boolean {
    return this.#census.isSourceTree;
  }

  /** Keeps a card for the end, if there is room for it. */
  async hold(path: string, size: number, chunks: AsyncIterable<Uint8Array>): Promise<boolean> {
    if (size > this.#room) return false;
    this.#room -= size;
    this.#tree.set(path, asFile(this.#location, path, size, await wholeOf(chunks, size)));
    return true;
  }

  /** The held members that are text after all. Throws if other splits were read too. */
  async finish(findings: Findings): Promise<FoundFile[]> {
    const report: Report = { leftOut: new LeftOut(), notes: [], datasets: [] };
    const chosen = await chosenMembers(this.#location, this.#tree, this.#choices, report);
    const extra = only(this.#tree, (path) => !chosen.has(path) && !isHeld(path));
    const examples = examplesOf([...extra.values()].map((file) => file.location));
    const place = showLocation(this.#location);
    const hasSplits = [...this.#tree.keys()].some(namesSplit) && [...extra.keys()].some(isDataName);
    if (hasSplits && this.#choices.some(({ split }) => split !== ALL)) {
      throw invalidOption(
        `${place} turned out to hold more than a "train" split: ${examples}`,
        'to read one split, unpack the archive; to read it all, pass `split: "all"`',
      );
    }
    if (extra.size > 0) {
      const message = `${place} turned out to be a dataset, and more than its data was read`;
      findings.addWarning(`${message}: ${examples}`, "to leave those out, unpack the archive");
    }
    for (const notice of report.notes) findings.add(notice);
    for (const [path, { location }] of only(this.#tree, isHeld)) {
      if (!chosen.has(path)) findings.leftOut.add(location, "card");
    }
    return [...only(chosen, isHeld).values()];
  }
}

const isHeld = (path: string): boolean => clutterKind(path) === "card";
