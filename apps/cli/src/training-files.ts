import type { Tokenizer, WordOptions } from "@pairmill/core";

/** The flags that name a file, whose content the library takes. */
export interface TrainingPaths {
  base?: string;
  like?: string;
  chatTemplate?: string;
}

/** A `.tiktoken` file takes its pattern from the other flags. */
export async function loadTrainingFiles({
  base,
  like,
  chatTemplate,
  pattern,
  regex,
  memory,
}: TrainingPaths & WordOptions & { memory?: number }): Promise<{
  base: Tokenizer | undefined;
  like: Tokenizer | undefined;
  chatTemplate: string | undefined;
}> {
  const { loadChatTemplate, loadTokenizer } = await import("@pairmill/stream");
  return {
    base: base === undefined ? undefined : await loadTokenizer(base, { pattern, regex, memory }),
    like: like === undefined ? undefined : await loadTokenizer(like, { pattern, regex, memory }),
    chatTemplate: chatTemplate === undefined ? undefined : await loadChatTemplate(chatTemplate),
  };
}

/** They are no part of the corpus, even inside its folder. */
export function trainingPaths({ base, like, chatTemplate }: TrainingPaths): string[] {
  return [base, like, chatTemplate].filter((path) => path !== undefined);
}
