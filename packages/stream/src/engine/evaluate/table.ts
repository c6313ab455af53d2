import { formatCount } from "@pairmill/core";
import type { Evaluation } from "./evaluation.ts";

/**
 * An evaluation as rows of text: the headings, and then a row for each corpus and tokenizer. The
 * first two columns hold their names, as they were given. It is for people to read: later versions
 * may add columns and reword the headings.
 */
export function evaluationTable(evaluation: Evaluation): string[][] {
  const { corpora, tokenizers } = evaluation;
  const headings = "Corpus,Tokenizer,Tokens,Bytes/token,Tokens/word,Vocab used,Unknown,Rényi";
  const rows = corpora.flatMap((corpus, index) =>
    tokenizers.map(({ name, results: { [index]: result } }) => [
      corpus.name,
      name,
      formatCount(result.tokens),
      result.bytesPerToken.toFixed(3),
      result.tokensPerWord?.toFixed(3) ?? "-",
      `${(100 * result.vocabularyUsed).toFixed(1)}%`,
      formatCount(result.unknownTokens),
      result.renyiEfficiency.toFixed(3),
    ]),
  );
  return [headings.split(","), ...rows];
}
