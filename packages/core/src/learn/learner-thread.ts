import { NumberList } from "../number-list.ts";
import { SEGMENT_BYTES } from "./memory.ts";
import { Operation, unpackLayout, unpackWords } from "./messages.ts";
import { Segment } from "./segment.ts";

/** A `LearnerThread` on another thread. Every request but `Words` gets one reply. */
export interface RemoteThread {
  send(request: Float64Array): Promise<void>;
  /** The reply is valid until the next call. */
  receive(): Promise<Float64Array>;
}

/** One thread's segments. */
export class LearnerThread {
  readonly #segments: Segment[] = [];
  readonly #reply = new NumberList(Float64Array);
  readonly #segmentBytes: number;

  constructor(segmentBytes: number = SEGMENT_BYTES) {
    this.#segmentBytes = segmentBytes;
  }

  get memoryBytes(): number {
    return this.#segments.reduce((sum, segment) => sum + segment.memoryBytes, 0);
  }

  /** Yields between slices of work. The reply is valid until the next request. */
  *handle(request: Float64Array): Generator<void, Float64Array | undefined> {
    const operation = request[0];
    if (operation === Operation.Words) return void this.#addWords(unpackWords(request));
    const reply = this.#reply;
    reply.length = 0;
    for (const segment of this.#segments) {
      let report: ArrayLike<number> = [];
      if (operation === Operation.Merge || operation === Operation.LastMerge)
        report = segment.merge(request);
      else if (operation === Operation.Successors)
        report = segment.successors(request[1], request[2]);
      else if (operation === Operation.Compact) yield* segment.compact(request[1]);
      else if (operation === Operation.List) yield* segment.list(request.subarray(1));
      else if (operation === Operation.Recount) report = yield* segment.recount(request[1]);
      else if (operation === Operation.Total) report = [segment.totalPairCount()];
      else yield* segment.layOut(unpackLayout(request));
      reply.append([segment.usedPositions, segment.room, report.length]);
      reply.append(report);
    }
    return reply.view();
  }

  #addWords(block: Uint8Array): void {
    let segment = this.#segments.at(-1);
    if (!segment || segment.bytes >= this.#segmentBytes) {
      segment = new Segment();
      this.#segments.push(segment);
    }
    segment.addWords(block);
  }
}
