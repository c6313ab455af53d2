// What the queue carries; docs/formats.md describes it. Anybody who reaches the server can write
// one, so a worker takes nothing on trust.
import { type Schema, Validator } from "@cfworker/json-schema";
import { PairmillError } from "@pairmill/core";
import { wordSettings } from "@pairmill/core/internal";
import {
  type InputFile,
  isObject,
  type Job,
  keyOf,
  readSettings,
  type Shard,
  toOptions,
} from "@pairmill/stream/internal";

export const ORDER_VERSION = 1;

/** One piece of work for one thread. Its counts go to the job's folder in the checkpoint. */
export type Order = {
  version: typeof ORDER_VERSION;
  job: Job;
  checkpoint: string;
  /** How long it may go without progress before the worker gives it up. */
  quietMs: number;
} & ({ kind: "count"; files: InputFile[]; shards: Shard[] } | { kind: "merge"; names: string[] });

export type OrderOf<Kind extends Order["kind"]> = Extract<Order, { kind: Kind }>;

const TEXT: Schema = { type: "string" };
const WHOLE: Schema = { type: "integer", minimum: 0, maximum: Number.MAX_SAFE_INTEGER };
const object = (properties: Record<string, Schema>): Schema => ({
  type: "object",
  properties,
  required: Object.keys(properties),
});
const list = (items: Schema): Schema => ({ type: "array", items, minItems: 1 });

const HEADING: Record<string, Schema> = {
  job: object({
    reading: { type: "object" },
    words: object({ specials: { type: "array", items: { ...TEXT, minLength: 1 } } }),
    steps: {
      type: ["array", "null"],
      items: {
        ...object({ op: { type: "string", pattern: "^[a-z]+$" } }),
        if: object({ op: { const: "module" } }),
        // biome-ignore lint/suspicious/noThenProperty: it is JSON Schema's keyword
        then: object({
          url: TEXT,
          export: TEXT,
          params: TEXT,
          hash: { type: "string", pattern: "^[0-9a-f]+$" },
        }),
      },
    },
  }),
  checkpoint: TEXT,
  quietMs: { type: "integer", minimum: 1, maximum: 2 ** 31 - 1 },
};

const VALIDATORS = {
  count: new Validator(
    object({
      ...HEADING,
      files: list(
        object({
          location: TEXT,
          path: TEXT,
          size: WHOLE,
          fingerprint: TEXT,
          format: TEXT,
          length: { ...WHOLE, type: ["integer", "null"] },
        }),
      ),
      shards: list(
        object({
          file: WHOLE,
          range: { ...list(WHOLE), minItems: 2, maxItems: 2 },
          bytes: { type: "number", minimum: 0 },
        }),
      ),
    }),
  ),
  merge: new Validator(
    object({
      ...HEADING,
      names: list({ type: "string", pattern: "^[0-9a-f]{8}-[0-9a-f]{12}\\.counts$" }),
    }),
  ),
};

export function parseOrder(data: unknown): Order {
  if (!isObject(data) || data.version !== ORDER_VERSION)
    throw refusal(`it is not of version ${ORDER_VERSION}`);
  if (data.kind !== "count" && data.kind !== "merge") throw refusal("it is of an unknown kind");
  const fault = VALIDATORS[data.kind].validate(data).errors.at(-1);
  if (fault) throw refusal(`${fault.instanceLocation}: ${fault.error}`);
  const order = data as Order;

  // A setting that this version would ignore must not pass for one that it has applied.
  const { reading, steps, words, scope } = order.job;
  const checked: Job = {
    reading: readSettings(toOptions(reading)),
    steps,
    // A base tokenizer's added tokens need not pass for new specials.
    words: { ...wordSettings({ ...toOptions(words), specials: [] }), specials: words.specials },
    ...(typeof scope === "string" && { scope }),
  };
  if (keyOf(checked) !== keyOf(order.job)) throw refusal("it has settings that are unknown here");
  if (order.kind === "count" && !order.shards.every(isInOrder(order)))
    throw refusal("its shards overlap, or are of no file");
  return { ...order, job: checked };
}

function isInOrder({ files, shards }: OrderOf<"count">): (shard: Shard, index: number) => boolean {
  return ({ file, range: [start, end] }, index) => {
    const last = shards[index - 1];
    const follows = !last || last.file < file || (last.file === file && last.range[1] <= start);
    return follows && file < files.length && start < end;
  };
}

function refusal(problem: string): PairmillError {
  return new PairmillError("UNSUPPORTED", `the worker cannot take this order: ${problem}`, {
    hint: "run the same version of Pairmill on every machine",
  });
}
