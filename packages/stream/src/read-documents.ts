import { PairmillError } from "@pairmill/core";
import { invalidOption } from "@pairmill/core/internal";
import { type ReadNeeds, wantsRecords } from "./corpus/documents/corpus-batch.ts";
import type { ReadOptions } from "./corpus/documents/options.ts";
import { openCorpus } from "./corpus/open-corpus.ts";
import { readCorpus } from "./corpus/read-corpus.ts";
import type { ChooseOptions } from "./corpus/steps/options.ts";
import type { CorpusDocument } from "./corpus/steps/user-step.ts";
import type { RunEvent } from "./engine/run/events.ts";
import { Reporter } from "./engine/run/reporter.ts";
import { pinRevisions } from "./storage/revisions.ts";

/** A document, and where it lies in its file. */
export interface PlacedDocument extends CorpusDocument {
  /** A number that grows through a file, and that no other document of the file has. */
  place: number;
}

/** The options of {@link readDocuments}. */
export interface ReadDocumentsOptions extends ReadOptions, ChooseOptions {
  /** The dotted fields to give in each document's `fields`, or `all`. Default: none. */
  fields?: readonly string[] | "all";
  /** Yields the documents that `holdout` sets aside, in place of the rest. */
  heldOut?: boolean;
  /** Told of a detected field, of files that are left out, and of skipped or repaired records. */
  onProgress?(event: RunEvent): void;
  /** Stops the reading, and its reason is thrown. */
  signal?: AbortSignal;
}

/** A document must fit in a string. */
const MAX_DOCUMENT_BYTES = 500_000_000;

/**
 * The documents that training would see, in order, in any format that it reads. A text file is one
 * document unless `documents` or `separator` divides it.
 *
 * @example
 * ```ts
 * for await (const { text } of readDocuments(["corpus"])) console.log(text.length);
 * ```
 */
export async function* readDocuments(
  inputs: readonly string[],
  options: ReadDocumentsOptions = {},
): AsyncGenerator<PlacedDocument, void> {
  const unpin = pinRevisions();
  try {
    yield* placedDocuments(inputs, options);
  } finally {
    unpin();
  }
}

async function* placedDocuments(
  inputs: readonly string[],
  options: ReadDocumentsOptions,
): AsyncGenerator<PlacedDocument, void> {
  const { fields = [], heldOut, onProgress, signal } = options;
  const reporter = new Reporter(onProgress);
  const say = reporter.say.bind(reporter);
  if (heldOut && !options.holdout) {
    throw invalidOption("heldOut needs `holdout`", "give the fraction that training was given");
  }
  const corpus = await openCorpus(inputs, options, { signal, say }, heldOut ? "held" : "train");
  const needs: ReadNeeds = {
    cutFor: null,
    places: true,
    fields: fields === "all" ? fields : [...fields],
    chunkBytes: 256 * 1024,
    bufferBytes: MAX_DOCUMENT_BYTES,
  };
  let [documents, skipped, repaired] = [0, 0, 0];
  for await (const { file, batch, textOf } of readCorpus(corpus, needs, { signal, say })) {
    const { ends, places, records } = batch;
    documents += ends.length + (batch.filtered ?? 0);
    skipped += batch.skipped;
    repaired += batch.repaired;
    for (const index of ends.keys()) {
      signal?.throwIfAborted();
      const record = wantsRecords(needs) ? records?.[index] : undefined;
      const place = places?.[index] ?? 0;
      yield { text: textOf(index), fields: record ?? {}, path: file.path, place };
    }
  }
  if (skipped > 0) say("warning", `Records or lines skipped, as bad or without text: ${skipped}`);
  if (repaired > 0)
    say("warning", `Records or lines in which bad bytes were replaced: ${repaired}`);
  if (documents > 0) return;
  throw new PairmillError("EMPTY_INPUT", "the inputs hold no text", {
    hint: "check `field`: records with no text are skipped",
  });
}
