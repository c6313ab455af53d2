// For the other Pairmill packages, which pin this one's exact version. Not a public API.
export { messageOf, type PackedError, packError, unpackError } from "./error.ts";
export { instantiate } from "./kernel/instantiate.ts";
export { oneOf, wholeNumber } from "./option.ts";
export type { Batch } from "./words/batch.ts";
export type { Roles, WordSettings } from "./words/settings.ts";
