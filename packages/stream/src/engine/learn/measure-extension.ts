import {
  addCounts,
  type ExtensionTotals,
  extensionTotals,
  idsInBase,
  type Model,
  type WordSettings,
} from "@pairmill/core/internal";
import { type Counted, fewerFiles, meter } from "../counts/counted.ts";
import { readBlocks } from "../counts/counts-file.ts";
import type { CountsFile } from "../counts/info.ts";
import { bytesOf, FAN_IN } from "../counts/merge-groups.ts";
import { encodersThatFit } from "../run/memory.ts";
import type { LocalRun } from "../run/run.ts";
import { type Service, startThread } from "../threads/thread.ts";
import { learningThreads } from "./remote-threads.ts";

interface MeasuringSetup {
  files: CountsFile[];
  model: Model;
  idsBefore: Uint32Array;
  words: WordSettings;
}

interface MeasuringThread {
  /** Each thread adds the files up, which costs little beside encoding, and takes every nth block. */
  measure(index: number, threads: number): Promise<ExtensionTotals>;
}

/** Encodes the counted words, to find their tokens under a base and under its extension. */
export async function measureExtension(
  counted: Counted,
  { base, model, words }: { base: Model; model: Model; words: WordSettings },
  run: LocalRun,
): Promise<ExtensionTotals> {
  const { resources } = run;
  const files = await fewerFiles(counted.files, FAN_IN, "measure", run);
  const setup = { files, model, idsBefore: idsInBase(base, model), words };
  const wanted = learningThreads(resources.threads, bytesOf(files), resources.shardSize);
  const count = Math.min(wanted, 1 + encodersThatFit(resources.memory, model.tokens.length));
  const onRead = meter("measure", count * bytesOf(files), run);
  const threads = Array.from({ length: count }, (_, index) =>
    startThread(measuringService, setup, onRead, index === 0 ? "here" : "worker"),
  );
  try {
    const parts = await Promise.all(threads.map((each, i) => each.call("measure", i, count)));
    const sum = (key: keyof ExtensionTotals): number =>
      parts.reduce((total, part) => total + part[key], 0);
    return { bytes: sum("bytes"), before: sum("before"), after: sum("after") };
  } finally {
    await Promise.all(threads.map((thread) => thread.close()));
  }
}

/** Each event is the number of bytes that it has just read. */
export const measuringService: Service<MeasuringSetup, number, MeasuringThread> = {
  name: "measure",
  create: ({ files, model, idsBefore, words }, emit) => ({
    measure(index, threads) {
      async function* share(): AsyncGenerator<Uint8Array> {
        let number = 0;
        for await (const block of addCounts(files.map((file) => readBlocks(file, emit)))) {
          if (number++ % threads === index) yield block;
        }
      }
      return extensionTotals(share(), model, idsBefore, words);
    },
  }),
};
