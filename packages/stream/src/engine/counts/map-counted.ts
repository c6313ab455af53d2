import { PairmillError } from "@pairmill/core";
import { BlockReader, type Counts } from "@pairmill/core/internal";
import type { UserModule } from "../../corpus/steps/step.ts";
import { loadModule, userFault } from "../../corpus/steps/user-module.ts";
import { bufferOf } from "../../storage/buffer-of.ts";
import { keyOf } from "../run/job.ts";
import type { LocalRun } from "../run/run.ts";
import { type Counted, openSum } from "./counted.ts";
import { ENTRY_BYTES, SORT_BYTES, sortedBlocks } from "./entries.ts";
import { type CountsFile, joinInfo } from "./info.ts";
import { writeTemporary } from "./write-temporary.ts";

/** What a user's module makes of some counts, sorted in parts into temporary files. */
export async function mapCounted(
  counted: Counted,
  user: UserModule,
  run: LocalRun,
): Promise<Counted> {
  const call = await loadModule(user);
  const { counts } = await openSum(counted, "load", run);
  const files: CountsFile[] = [];
  /** By the latin1 string of each word's bytes. */
  let held = new Map<string, number>();
  let heldBytes = 0;
  async function spill(): Promise<void> {
    const info = joinInfo(files.length === 0 ? counted.files : []);
    files.push(await writeTemporary(sortedBlocks(held), info, run));
    [held, heldBytes] = [new Map(), 0];
  }

  try {
    const result = await call(entriesIn(counts));
    if (!(Symbol.iterator in Object(result) || Symbol.asyncIterator in Object(result))) {
      throw new Error("it gave no iterable of [word, count]");
    }
    for await (const entry of result as AsyncIterable<unknown>) {
      const [word, count] = checked(entry);
      if (count === 0) continue;
      const bytes = Buffer.from(word).toString("latin1");
      held.set(bytes, (held.get(bytes) ?? 0) + count);
      heldBytes += bytes.length + ENTRY_BYTES;
      if (heldBytes >= SORT_BYTES) await spill();
    }
    if (files.length === 0 && held.size === 0) throw new Error("it left no words");
  } catch (error) {
    run.signal?.throwIfAborted();
    throw error instanceof PairmillError ? error : userFault(user, error);
  }
  await spill();
  const { key, family } = counted;
  return {
    ...counted,
    files,
    key: key && keyOf([key, user]),
    family: keyOf([family, { ...user, hash: null }]),
  };
}

async function* entriesIn(counts: Counts): AsyncGenerator<[string, number]> {
  for await (const block of counts) {
    const bytes = bufferOf(block);
    for (const reader = new BlockReader(block); reader.next(); ) {
      yield [bytes.toString("utf8", reader.start, reader.end), reader.count];
    }
  }
}

function checked(entry: unknown): [word: string, count: number] {
  const [word, count] = Array.isArray(entry) ? entry : [];
  if (typeof word !== "string" || !(typeof count === "number" && count >= 0 && count < 2 ** 53)) {
    throw new Error(
      `it gave ${JSON.stringify(entry)?.slice(0, 80)}, not [word, count] with a count from 0 to 2^53`,
    );
  }
  return [word, word === "" ? 0 : Math.round(count)];
}
