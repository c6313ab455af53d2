// Calls to an object that lives on a worker thread, or on this one when the job is small.

import { PairmillError } from "@pairmill/core";
import { type PackedError, unpackError } from "@pairmill/core/internal";
import { newWorker } from "./new-worker.ts";

/** What a thread runs: an object, made from a setup and a way to send events. */
export interface Service<Setup, Event, Target> {
  /** Its key in the table of engine/worker.ts, by which a worker thread loads it. */
  name: string;
  create(setup: Setup, emit: (event: Event) => void): Target;
}

type Method<Target, Key extends keyof Target> = Extract<Target[Key], (...args: never[]) => unknown>;

export type Call = { id: number; method: string; args: unknown[] };
export type Answer = { id: number; result?: unknown; error?: PackedError } | { event: unknown };

/** A service and the thread that it is on. Calls are served one at a time, in order. */
export interface Thread<Target> {
  /** An ArrayBuffer that is itself an argument, or the result, is moved rather than copied. */
  call<Key extends keyof Target & string>(
    method: Key,
    ...args: Parameters<Method<Target, Key>>
  ): Promise<Awaited<ReturnType<Method<Target, Key>>>>;
  /** Ends the thread at once, which gives all its memory back. */
  close(): Promise<void>;
}

export function startThread<Setup, Event, Target>(
  service: Service<Setup, Event, Target>,
  setup: NoInfer<Setup>,
  onEvent: (event: Event) => void,
  where: "worker" | "here",
): Thread<Target> {
  const { call, close } =
    where === "worker"
      ? onWorker(service.name, setup, onEvent as (event: unknown) => void)
      : here(async () => service.create(setup, onEvent));
  return { call: (method, ...args) => call(method, args) as never, close };
}

interface Channel {
  call(method: string, args: unknown[]): Promise<unknown>;
  close(): Promise<void>;
}

export function here(create: () => Promise<unknown>): Channel {
  const service = create();
  let last: Promise<unknown> = service.catch(() => undefined);
  return {
    call(method, args) {
      const result = last.then(async () => {
        const target = Object(await service);
        return Reflect.apply(Reflect.get(target, method), target, args);
      });
      last = result.catch(() => undefined);
      return result;
    },
    close: async () => undefined,
  };
}

function onWorker(name: string, setup: unknown, emit: (event: unknown) => void): Channel {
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
  worker.on("error", (cause: Error) => die(threadFailed(cause)));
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

function threadFailed(cause: NodeJS.ErrnoException): PairmillError {
  if (cause.code !== "ERR_WORKER_OUT_OF_MEMORY") {
    return new PairmillError("INTERNAL", `a thread failed: ${cause.message}`, { cause });
  }
  return new PairmillError("OUT_OF_MEMORY", "a thread could not get the memory for its heap", {
    hint: "under `ulimit -v`, raise that limit or use fewer `threads`; otherwise raise Node's --max-old-space-size",
    cause,
  });
}
