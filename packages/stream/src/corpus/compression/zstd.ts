import { threadPacer } from "@pairmill/core/internal";
import { importOptional } from "../../storage/optional-dependency.ts";
import { cutShort, damaged, type OnWindow, OUTPUT_BYTES } from "./codec.ts";

/** That of `zstd --long=31`, the largest there is. */
const MAX_WINDOW_LOG = 31;
const FRAME_HEAD_BYTES = 18;
const FRAMES_TO_FREE_WINDOW = 128;
const EMPTY_FRAME = Buffer.from("28b52ffd0000010000", "hex");

export async function* decompress(
  chunks: AsyncIterable<Uint8Array>,
  location: string,
  onWindow?: OnWindow,
): AsyncGenerator<Uint8Array> {
  const { default: zstd } = await importOptional(
    "zstd-napi",
    "zstd files",
    () => import("zstd-napi/binding.js"),
  );
  const context = new zstd.DCtx();
  context.setParameter(zstd.DParameter.windowLogMax, MAX_WINDOW_LOG);
  const output = Buffer.allocUnsafeSlow(OUTPUT_BYTES);
  const step = (room: Uint8Array, input: Uint8Array): [number, number, number] => {
    try {
      return context.decompressStream(room, input);
    } catch (error) {
      throw damaged(location, "zstd", error);
    }
  };
  let length = 0;
  let isInFrame = false;
  const frame = { head: Buffer.alloc(FRAME_HEAD_BYTES), headBytes: 0, producedBytes: 0 };
  try {
    for await (const chunk of chunks) {
      // libzstd leaves the last byte of a frame unread until all its output has been taken.
      for (let at = 0; at < chunk.length; ) {
        const [wanted, produced, consumed] = step(output.subarray(length), chunk.subarray(at));
        if (!isInFrame) frame.headBytes = frame.producedBytes = 0;
        const start = chunk.subarray(
          at,
          at + Math.min(consumed, FRAME_HEAD_BYTES - frame.headBytes),
        );
        frame.head.set(start, frame.headBytes);
        frame.headBytes += start.length;
        frame.producedBytes += produced;
        isInFrame = wanted !== 0;
        at += consumed;
        length += produced;
        if (length < output.length) continue;
        // Each frame has a window of its own, which takes memory only as it fills.
        const windowBytes = heldBytes(frame.head);
        onWindow?.(Math.min(frame.producedBytes + output.length, windowBytes), windowBytes);
        yield output;
        length = 0;
        if (threadPacer.isDue) await threadPacer.pause();
      }
    }
  } finally {
    // The window would stay until the collector came by. libzstd frees one that is long unused.
    context.reset(zstd.ResetDirective.sessionOnly);
    for (let i = 0; i <= FRAMES_TO_FREE_WINDOW; i++) step(output, EMPTY_FRAME);
  }
  if (isInFrame) throw cutShort(location, "zstd");
  yield output.subarray(0, length);
}

/** How much of its output the first frame may refer back to, and so the decoder must hold. */
export function heldBytes(head: Uint8Array): number {
  const view = new DataView(head.buffer, head.byteOffset, head.length);
  let at = 0;
  while (at + 8 <= head.length && head[at] >> 4 === 5) at += 8 + view.getUint32(at + 4, true);
  if (at + FRAME_HEAD_BYTES > head.length) return 0;
  const descriptor = head[at + 4];
  const isOneSegment = (descriptor & 0x20) !== 0;
  const sizeAt = at + (isOneSegment ? 5 : 6) + [0, 1, 2, 4][descriptor & 3];
  const size = descriptor >> 6 === 2 ? view.getUint32(sizeAt, true) : Number.POSITIVE_INFINITY;
  if (isOneSegment) return descriptor >> 6 < 2 ? 0 : Math.min(size, 2 ** MAX_WINDOW_LOG);
  return Math.min(size, 2 ** (10 + (head[at + 5] >> 3)) * (1 + (head[at + 5] & 7) / 8));
}
