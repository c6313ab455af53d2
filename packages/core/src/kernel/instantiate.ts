import { PairmillError } from "../error.ts";

/** Not `WebAssembly.Imports`, which a user's compiler knows only with the types of the DOM. */
type Imports = Record<string, Record<string, (...args: never[]) => unknown>>;

const PAGE_BYTES = 2 ** 16;
/** As in scripts/build-kernels.ts. */
const INITIAL_PAGES = 16;
const MAX_PAGES = 2 ** 16;

const modules = new Map<string, WebAssembly.Module>();

/**
 * A new instance of a kernel, with a memory of its own. Each kernel is compiled once. The engine
 * reserves addresses for all of `maxBytes`, and the kernel traps if it needs more.
 */
export function instantiate<Exports>(
  wasmBase64: string,
  { imports, maxBytes = Number.POSITIVE_INFINITY }: { imports?: Imports; maxBytes?: number } = {},
): Exports {
  let module = modules.get(wasmBase64);
  if (!module) {
    const text = atob(wasmBase64);
    const binary = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) binary[i] = text.charCodeAt(i);
    module = new WebAssembly.Module(binary);
    modules.set(wasmBase64, module);
  }
  try {
    const maximum = Math.min(MAX_PAGES, Math.ceil(maxBytes / PAGE_BYTES));
    const env = { memory: new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum }) };
    return new WebAssembly.Instance(module, { ...imports, env }).exports as Exports;
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    throw new PairmillError("OUT_OF_MEMORY", "the system refused memory for WebAssembly", {
      hint: "under `ulimit -v`, start Node with --disable-wasm-trap-handler and --wasm-max-mem-pages=N, where N is that limit in MiB; otherwise use fewer `threads`",
      cause,
    });
  }
}
