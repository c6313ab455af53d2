// The messages on the queue; docs/formats.md describes them. Anybody who can reach the server can
// write one, so a worker validates every order.
import { type Schema, Validator } from "@cfworker/json-schema";
import { PairmillError } from "@pairmill/core";
import { storedPipeline, wordSettings } from "@pairmill/core/internal";
import { type InputFile, type Job, jobOf, keyOf, toOptions } from "@pairmill/stream/internal";

export const ORDER_VERSION = 1;

/** What all the orders of a run have in common. */
export interface OrderHeader {
  job: Job;
  /** The counts go to the job's folder in this checkpoint. */
  checkpoint: string;
  /** How long an order may go without progress before its worker fails it. */
  quietMs: number;
  /** The commits at which the coordinator read repositories on the Hub, if it read any. */
  revisions?: Record<string, string>;
}

type Versioned = OrderHeader & { version: typeof ORDER_VERSION };
/** `file` is an index into the order's files. */
export type OrderShard = { file: number; range: [start: number, end: number]; bytes: number };
export type CountOrder = Versioned & { kind: "count"; files: InputFile[]; shards: OrderShard[] };
/** One piece of work for one thread. */
export type Order = CountOrder | (Versioned & { kind: "merge"; names: string[] });

const TEXT: Schema = { type: "string" };
const WHOLE: Schema = { type: "integer", minimum: 0, maximum: Number.MAX_SAFE_INTEGER };
const object = (properties: Record<string, Schema>, optional = {}): Schema => ({
  type: "object",
  properties: { ...properties, ...optional },
  required: Object.keys(properties),
});
const list = (items: Schema): Schema => ({ type: "array", items, minItems: 1 });

const PASS = object({
  hash: { type: "string", pattern: "^[0-9a-f]{64}$" },
  tokens: WHOLE,
  bucketBits: WHOLE,
});

const HEADER: Record<string, Schema> = {
  job: object(
    {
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
    },
    { pass: PASS },
  ),
  checkpoint: TEXT,
  quietMs: { type: "integer", minimum: 1, maximum: 2 ** 31 - 1 },
};

const VALIDATORS = {
  count: new Validator(
    object({
      ...HEADER,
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
      ...HEADER,
      names: list({ type: "string", pattern: "^[0-9a-f]{8}-[0-9a-f]{12}\\.counts$" }),
    }),
  ),
};

export function parseOrder(data: unknown): Order {
  const { version, kind }: Record<string, unknown> = Object(data);
  if (version !== ORDER_VERSION) throw invalidOrder(`it is not of version ${ORDER_VERSION}`);
  if (kind !== "count" && kind !== "merge") throw invalidOrder("it is of an unknown kind");
  const fault = VALIDATORS[kind].validate(data).errors.at(-1);
  if (fault) throw invalidOrder(`${fault.instanceLocation}: ${fault.error}`);
  const order = data as Order;

  // The job is rebuilt from the settings that this version knows, so an unknown one changes its key.
  const { reading, steps, words, scope, pass } = order.job;
  // The specials may be a base tokenizer's added tokens, which need not be valid as new specials.
  const known = {
    ...wordSettings({ ...toOptions(words), specials: [] }),
    ...(words.pipeline && storedPipeline(words.pipeline)),
    specials: words.specials,
  };
  const job: Job = { ...jobOf(toOptions(reading), known), steps };
  if (typeof scope === "string") job.scope = scope;
  if (pass) job.pass = { hash: pass.hash, tokens: pass.tokens, bucketBits: pass.bucketBits };
  if (keyOf(job) !== keyOf(order.job)) throw invalidOrder("it has settings that are unknown here");
  if (order.kind === "count" && !hasSortedShards(order))
    throw invalidOrder("its shards overlap, or are of no file");
  return { ...order, job };
}

function hasSortedShards({ files, shards }: CountOrder): boolean {
  return shards.every(({ file, range: [start, end] }, index) => {
    const last = shards[index - 1];
    const follows = !last || last.file < file || (last.file === file && last.range[1] <= start);
    return follows && file < files.length && start < end;
  });
}

function invalidOrder(problem: string): PairmillError {
  return new PairmillError("UNSUPPORTED", `the worker cannot take this order: ${problem}`, {
    hint: "run the same version of Pairmill on every machine",
  });
}
