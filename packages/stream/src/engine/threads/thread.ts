// Calls to an object that lives on a worker thread, or on this one when the job is small.

import { PairmillError } from "@pairmill/core";
import { type PackedError, unpackError } from "@pairmill/core/internal";
import { newWorker } from "./new-worker.ts";
import { SERVICES, type ServiceName, type ServiceOf } from "./services.ts";

type Method = (...args: never[]) => unknown;
type Argument<Name extends ServiceName, Index extends 0 | 1> = Parameters<
  Awaited<ReturnType<(typeof SERVICES)[Name]>>
>[Index];
type MethodName<Name extends ServiceName> = keyof ServiceOf<Name> & string;
type MethodOf<Name extends ServiceName, Key extends MethodName<Name>> = Extract<
  ServiceOf<Name>[Key],
  Method
>;

export type Call = { id: number; method: string; args: unknown[] };
export type Answer = { id: number; result?: unknown; error?: PackedError } | { event: unknown };

/** A service and the thread that it is on. Calls are served one at a time, in order. */
export interface Thread<Name extends ServiceName> {
  /** An ArrayBuffer that is itself an argument, or the result, is moved rather than copied. */
  call<Key extends MethodName<Name>>(
    method: Key,
    ...args: Parameters<MethodOf<Name, Key>>
  ): Promise<Awaited<ReturnType<MethodOf<Name, Key>>>>;
  /** Ends the thread at once, which gives all its memory back. */
  close(): Promise<void>;
}

export function startThread<Name extends ServiceName>(
  name: Name,
  setup: Argument<Name, 0>,
  onEvent: Argument<Name, 1>,
  where: "worker" | "here",
): Thread<Name> {
  const emit = onEvent as (event: unknown) => void;
  const { call, close } =
    where === "worker" ? onWorker(name, setup, emit) : here(name, setup, emit);
  return { call: (method, ...args) => call(method, args) as never, close };
}

interface Channel {
  call(method: string, args: unknown[]): Promise<unknown>;
  close(): Promise<void>;
}

export function here(name: ServiceName, setup: unknown, emit: (event: unknown) => void): Channel {
  const service = SERVICES[name]().then((create) => create(setup as never, emit as never));
  let last: Promise<unknown> = service.catch(() => undefined);
  return {
    call(method, args) {
      const result = last.then(async () => {
        const target = await service;
        return Reflect.apply(Reflect.get(target, method), target, args);
      });
      last = result.catch(() => undefined);
      return result;
    },
    close: async () => undefined,
  };
}

function onWorker(name: ServiceName, setup: unknown, emit: (event: unknown) => void): Channel {
  const worker = newWorker(new URL("./worker.js", import.meta.url), { name, setup });
  const waiting = new Map<
    number,
    { resolve(result: unknown): void; reject(error: unknown): void }
  >();
  let nextId = 0;
  let death: unknown;
  const die = (error: unknown): void => {
    death ??= error;
    for (const { reject } of waiting.values()) reject(death);
    waiting.clear();
  };
  worker.on("message", (answer: Answer) => {
    try {
      if ("event" in answer) return emit(answer.event);
    } catch (error) {
      // The caller's `onProgress` threw: that is the call's failure, not the process's.
      return die(error);
    }
    const { id, error, result } = answer;
    if (error) waiting.get(id)?.reject(unpackError(error));
    else waiting.get(id)?.resolve(result);
    waiting.delete(id);
  });
  worker.on("error", (cause: Error) =>
    die(new PairmillError("INTERNAL", `a thread failed: ${cause.message}`, { cause })),
  );
  worker.on("exit", (code) =>
    die(new PairmillError("INTERNAL", `a thread ended early, with code ${code}`)),
  );
  return {
    call: (method, args) =>
      new Promise((resolve, reject) => {
        if (death) return reject(death);
        waiting.set(nextId, { resolve, reject });
        const moved = args.filter((argument) => argument instanceof ArrayBuffer);
        worker.postMessage({ id: nextId++, method, args } satisfies Call, moved);
      }),
    close: async () => void (await worker.terminate()),
  };
}
