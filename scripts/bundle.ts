import type { Options } from "tsup";

/** The tsup settings that all packages share; `entry` maps bundle names to source files. */
export function bundle(entry: Record<string, string>, overrides: Options = {}): Options {
  // Not --dts-only, which would replace the compiler options below.
  const declarationsOnly = process.argv.includes("--env.ONLY=declarations");
  return {
    entry,
    format: "esm",
    target: "node20",
    removeNodeProtocol: false,
    silent: true,
    clean: !declarationsOnly,
    dts: declarationsOnly && {
      only: true,
      compilerOptions: { ignoreDeprecations: "6.0", customConditions: [] },
    },
    ...overrides,
  };
}
