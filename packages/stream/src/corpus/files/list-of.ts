import { invalidOption } from "@pairmill/core/internal";

/** A caller without types may pass one path, whose characters would each be taken for an input. */
export function listOf<Item>(paths: readonly Item[]): readonly Item[] {
  if (Array.isArray(paths)) return paths;
  throw invalidOption("the inputs must be a list", 'write ["corpus.txt"]');
}
