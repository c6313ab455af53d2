import type { PairmillError } from "@pairmill/core";
import { noTotals, sumTotals } from "../../corpus/documents/totals.ts";
import { isPipe } from "../../corpus/files/input-file.ts";
import type { Corpus } from "../../corpus/open-corpus.ts";
import { planBytes } from "../../corpus/plan/plan.ts";
import { nameOf, showLocation } from "../../storage/location.ts";
import { storageFor } from "../../storage/storage-for.ts";
import { identityOf } from "../count/count-plan.ts";
import type { Encoding } from "../encode/encoding-thread.ts";
import { emptyCorpus } from "../encode/usage.ts";
import { keyOf } from "../run/job.ts";
import type { LocalRun } from "../run/run.ts";
import { describeFiles, type IdFormat } from "./description.ts";
import { IdStream } from "./id-stream.ts";
import { type Journal, readJournal, type WrittenFile, writeJournal } from "./journal.ts";
import type { Companion, IdFile } from "./layouts/layout.ts";
import { LAYOUTS } from "./layouts/layouts.ts";
import { setAsideOtherIndexes, warnOfLeftovers } from "./leftovers.ts";
import { between, type Stretch, stretchOf } from "./stretch.ts";
import type { TokenFileNames } from "./token-files.ts";
import { writeIdFile } from "./write-id-file.ts";

/** A corpus, and the token files that one rank makes of it. */
export interface TokenJob {
  corpus: Corpus;
  encoding: Encoding;
  formatOf(): IdFormat;
  names: TokenFileNames;
  fileTokens: number | null;
  rank: number;
  /** The files of these names that earlier runs may have left. */
  existing: ReadonlySet<string>;
}

/** Writes this rank's files, and the description if no other rank is still at work. */
export async function writeTokens(job: TokenJob, run: LocalRun): Promise<WrittenFile[]> {
  const { corpus, names, rank } = job;
  const stretch = stretchOf(corpus, rank, names.worldSize ?? 1);
  if (names.isOneFile) {
    return [await writeOneFile(job, stretch, run)];
  }
  const journal = await startingJournal(job, stretch);
  run.reporter.stats.bytesReused += journal.totals.bytes;
  if (journal.next) await writeFiles(job, journal, { ...stretch, start: journal.next }, run);
  run.reporter.addTotals(journal.totals);
  await describeIfDone(job, journal.launch, run);
  return journal.files;
}

/** The description is written with the file, so that a failure leaves an earlier output whole. */
async function writeOneFile(job: TokenJob, stretch: Stretch, run: LocalRun): Promise<WrittenFile> {
  const { names, formatOf, existing } = job;
  const stream = openStream(job, stretch, run);
  function* content(file: IdFile): Generator<Uint8Array> {
    if (stream.totals.bytes === 0) throw noText(names);
    yield describeFiles(names, formatOf(), [entryOf(file)], stream.totals.bytes);
  }
  try {
    // This starts the threads, so that they are busy while the tokenizer is hashed.
    await stream.hasMore();
    const file = await writeFile(job, stream, 0, [{ location: names.description, content }], run);
    run.reporter.addTotals(stream.totals);
    warnOfLeftovers(names, existing, [names.output], run.reporter);
    return file;
  } finally {
    await stream.close();
  }
}

/** The saved journal if its files are still there and were made in the same way, or else a new one. */
async function startingJournal(job: TokenJob, { start }: Stretch): Promise<Journal> {
  const { corpus, encoding, formatOf, names, fileTokens, rank, existing } = job;
  const { files, shards } = corpus.plan;
  const launch = keyOf([
    { ...formatOf(), allowSpecial: encoding.allowSpecial, layout: names.layout, fileTokens },
    corpus.job,
    files.map(({ path, size }) => [path, size]),
    // The shards decide where the ranks' stretches meet.
    names.worldSize && [names.worldSize, shards.map(({ range }) => range[0])],
  ]);
  const inputs = identityOf(corpus.job, corpus.plan).key;
  const saved = await readJournal(names.journal(rank));
  const isThere = ({ ids }: WrittenFile): boolean =>
    names.withCompanions(names.beside(ids)).every((location) => existing.has(location));
  const fits = saved?.launch === launch && inputs !== null && saved.inputs === inputs;
  if (fits && saved.files.every(isThere)) return saved;
  return { launch, inputs, files: [], next: start, totals: noTotals() };
}

/** Writes the rest of the stretch, and brings the journal up to date after each file. */
async function writeFiles(
  job: TokenJob,
  journal: Journal,
  stretch: Stretch,
  run: LocalRun,
): Promise<void> {
  const { names, rank } = job;
  const before = { totals: journal.totals };
  // Neither may go on describing files that are about to be replaced.
  await writeJournal(names.journal(rank), journal);
  await storageFor(names.description).delete(names.description);
  const stream = openStream(job, stretch, run);
  try {
    while (journal.next) {
      const hasMore = await stream.hasMore();
      if (hasMore) journal.files.push(await writeFile(job, stream, journal.files.length, [], run));
      journal.next = stream.cursor ?? null;
      journal.totals = sumTotals([before, stream]);
      await writeJournal(names.journal(rank), journal);
    }
  } finally {
    await stream.close();
  }
}

async function writeFile(
  { names, formatOf, fileTokens, rank }: TokenJob,
  stream: IdStream,
  index: number,
  others: Companion[],
  { resources, reporter }: LocalRun,
): Promise<WrittenFile> {
  const target = { ...formatOf(), location: names.ids(rank, index) };
  const chunks = stream.take(fileTokens ?? Number.POSITIVE_INFINITY);
  const file = await writeIdFile(chunks, target, LAYOUTS[names.layout], others, resources);
  await setAsideOtherIndexes(names, file.location, reporter);
  return entryOf(file);
}

function entryOf({ location, tokens, documents }: IdFile): WrittenFile {
  return { ids: nameOf(location), tokens, documents };
}

function openStream({ corpus, encoding }: TokenJob, stretch: Stretch, run: LocalRun): IdStream {
  const { plan } = between(corpus, stretch.start, stretch.stop);
  const total = plan.files.some(isPipe) ? null : planBytes(plan);
  let done = 0;
  return new IdStream(corpus, stretch, encoding, run, ({ storedBytes, plainSpecial }) => {
    if (plainSpecial !== undefined)
      run.reporter.say(
        "warning",
        `the text holds the special token ${JSON.stringify(plainSpecial)}, which was encoded as plain text`,
        "pass `allowSpecial` to encode it as its id",
      );
    done += storedBytes;
    run.reporter.progress("encode", done, total);
  });
}

/** No rank waits for another: each looks once, so the last to finish sees that all are done. */
async function describeIfDone(job: TokenJob, launch: string, run: LocalRun): Promise<void> {
  const { names, formatOf, existing } = job;
  const journals: Journal[] = [];
  for (let rank = 0; rank < (names.worldSize ?? 1); rank++) {
    const journal = await readJournal(names.journal(rank));
    if (journal?.launch === launch && journal.next === null) journals.push(journal);
    else {
      const state =
        journal && journal.launch !== launch
          ? "last ran with other settings or inputs"
          : "has not finished";
      const description = showLocation(names.description);
      return run.reporter.say("note", `Rank ${rank} ${state}; the last rank writes ${description}`);
    }
  }
  const files = journals.flatMap((journal) => journal.files);
  const { bytes } = sumTotals(journals);
  if (bytes === 0) throw noText(names);
  const description = describeFiles(names, formatOf(), files, bytes);
  await storageFor(names.description).put(names.description, [description]);
  const written = files.map(({ ids }) => names.beside(ids));
  warnOfLeftovers(names, existing, written, run.reporter);
}

function noText({ output }: TokenFileNames): PairmillError {
  return emptyCorpus(`the inputs gave no text for ${showLocation(output)}`);
}
