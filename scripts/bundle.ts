import type { Options } from "tsup";

/** The tsup settings that all packages share; `entry` maps bundle names to source files. */
export function bundle(entry: Record<string, string>, overrides: Options = {}): Options {
  return {
    entry,
    format: "esm",
    target: "node20",
    removeNodeProtocol: false,
    silent: true,
    clean: true,
    ...overrides,
  };
}
