import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { compileFunction } from "node:vm";

export type Library = typeof import("xz-decompress");

const INLINED_WASM = /(?<=wasm;base64,)[\w+/=]+/;
/**
 * `xz_dec_init(XZ_DYNALLOC, 1 << 26)` in WebAssembly, and the same call with no limit. The library
 * has no option for dictionaries over 64 MiB. One costs memory only as it fills.
 */
const LIMITED = Buffer.from("4102418080802010", "hex");
const UNLIMITED = Buffer.from("410241ffffff7f10", "hex");

/** A copy of the library decodes one stream at a time, so xz within xz needs two copies. */
export async function loadCopy(): Promise<Library> {
  const load = createRequire(import.meta.url);
  const source = await readFile(load.resolve("xz-decompress"), "utf8");
  const run = compileFunction(source.replace(INLINED_WASM, liftLimit), [
    "module",
    "exports",
    "require",
  ]);
  const module = { exports: {} };
  run(module, module.exports, load);
  return module.exports as Library;
}

function liftLimit(base64: string): string {
  const wasm = Buffer.from(base64, "base64");
  const at = wasm.indexOf(LIMITED);
  if (at >= 0) UNLIMITED.copy(wasm, at);
  return wasm.toString("base64");
}
