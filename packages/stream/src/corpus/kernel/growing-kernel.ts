import { instantiate } from "@pairmill/core/internal";

const PAGE_BYTES = 64 * 1024;

/**
 * Gives instances of a kernel whose memory reaches the address that `endOf` names. The readers of a
 * thread share one. A memory never shrinks, so one past `maxKeptBytes` is left to the collector.
 */
export function growingKernel<Exports extends { memory: WebAssembly.Memory }>(
  wasmBase64: string,
  maxKeptBytes: number,
): (endOf: (kernel: Exports) => number) => Exports {
  let kept: Exports | undefined;
  return (endOf) => {
    const kernel = kept ?? instantiate<Exports>(wasmBase64);
    const end = endOf(kernel);
    const missing = end - kernel.memory.buffer.byteLength;
    if (missing > 0) kernel.memory.grow(Math.ceil(missing / PAGE_BYTES));
    kept = end <= maxKeptBytes ? kernel : undefined;
    return kernel;
  };
}
