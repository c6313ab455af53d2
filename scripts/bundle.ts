import { fileURLToPath } from "node:url";
import type { Options } from "tsup";

/** For esbuild, in a bundle that holds `stream`. It would drop the imports as free of side effects. */
export const ONE_CHUNK = {
  inject: [fileURLToPath(new URL("../packages/stream/scripts/one-chunk.ts", import.meta.url))],
  ignoreAnnotations: true,
};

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
