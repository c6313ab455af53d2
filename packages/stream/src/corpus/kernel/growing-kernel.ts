import { instantiate } from "@pairmill/core/internal";

const PAGE_BYTES = 64 * 1024;

/**
 * Gives instances of a kernel whose memory reaches the address that `endOf` names. The readers of a
 * thread share one. A memory never shrinks, so past `maxKeptBytes` they share another, which is left
 * to the collector.
 */
export function growingKernel<Exports extends { memory: WebAssembly.Memory }>(
  wasmBase64: string,
  maxKeptBytes: number,
): (endOf: (kernel: Exports) => number) => Exports {
  let kept: Exports | undefined;
  let large: WeakRef<Exports> | undefined;
  return (endOf) => {
    kept ??= instantiate<Exports>(wasmBase64);
    const end = endOf(kept);
    const kernel =
      end <= maxKeptBytes ? kept : (large?.deref() ?? instantiate<Exports>(wasmBase64));
    if (kernel !== kept) large = new WeakRef(kernel);
    const missing = end - kernel.memory.buffer.byteLength;
    if (missing > 0) kernel.memory.grow(Math.ceil(missing / PAGE_BYTES));
    return kernel;
  };
}
