// What each thread of each node did and when, in Chrome's trace event format, which Perfetto opens.
import { hostname } from "node:os";
import { storageFor } from "../../storage/storage-for.ts";
import type { Thread } from "../threads/thread.ts";

/** A stretch of one thread's work. Times are since 1970, which is the clock that nodes share. */
export interface Span {
  thread: string;
  name: string;
  startMs: number;
  endMs: number;
}

/** A pause shorter than this does not end a span, so that a trace grows with phases, not batches. */
const JOINED_GAP_MS = 20;

const nowMs = (): number => performance.timeOrigin + performance.now();

/** Always recorded, since it is another node that may have been asked for the file. */
export class Trace {
  /** What the trace calls this process. */
  node: string = hostname();
  /** This process's own. */
  readonly spans: Span[] = [];
  readonly #latest = new Map<string, Span>();
  readonly #others = new Map<string, Span[]>();

  /** Starts a span, and returns the function that ends it. */
  begin(thread: string, name: string): () => void {
    const startMs = nowMs();
    return () => {
      const endMs = nowMs();
      const last = this.#latest.get(thread);
      if (last?.name === name && startMs - last.endMs < JOINED_GAP_MS) last.endMs = endMs;
      else {
        const span = { thread, name, startMs, endMs };
        this.spans.push(span);
        this.#latest.set(thread, span);
      }
    };
  }

  /** Notes a moment, as a span of no length. */
  mark(thread: string, name: string): void {
    const atMs = nowMs();
    this.spans.push({ thread, name, startMs: atMs, endMs: atMs });
  }

  /** The same thread, with a span for each call. */
  watch<Target>(name: string, thread: Thread<Target>): Thread<Target> {
    return {
      close: thread.close,
      call: (method, ...args) => thread.call(method, ...args).finally(this.begin(name, method)),
    };
  }

  /** Takes in the spans of another node. */
  add(node: string, spans: readonly Span[]): void {
    this.#others.set(node, (this.#others.get(node) ?? []).concat(spans));
  }

  async write(location: string): Promise<void> {
    const others = [...this.#others].sort(([a], [b]) =>
      a.localeCompare(b, "en", { numeric: true }),
    );
    const nodes = [[this.node, this.spans] as const, ...others];
    const originMs = nodes
      .flatMap(([, spans]) => spans)
      .reduce((least, span) => Math.min(least, span.startMs), nowMs());
    const micros = (ms: number): number => Math.round(1000 * (ms - originMs));
    let tid = 0;
    const traceEvents = nodes.flatMap(([node, spans], index) => {
      const pid = index + 1;
      const events: object[] = [{ ph: "M", name: "process_name", pid, args: { name: node } }];
      for (const thread of new Set(spans.map((span) => span.thread))) {
        events.push({ ph: "M", name: "thread_name", pid, tid: ++tid, args: { name: thread } });
        for (const { name, startMs, endMs } of spans.filter((span) => span.thread === thread)) {
          const ts = micros(startMs);
          events.push({ ph: "X", name, pid, tid, ts, dur: micros(endMs) - ts });
        }
      }
      return events;
    });
    const otherData = { startedAt: new Date(originMs).toISOString() };
    await storageFor(location).put(location, [
      Buffer.from(JSON.stringify({ traceEvents, otherData })),
    ]);
  }
}
