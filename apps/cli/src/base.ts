import type { Tokenizer, WordOptions } from "@pairmill/core";

/** The tokenizer that `--base` names. A `.tiktoken` file takes its pattern from the other flags. */
export async function loadBase(
  path: string | undefined,
  { pattern, regex }: WordOptions,
): Promise<Tokenizer | undefined> {
  if (path === undefined) return undefined;
  const { loadTokenizer } = await import("@pairmill/stream");
  return loadTokenizer(path, { pattern, regex });
}
