import type { CurvePoint, Metrics, TokenLists } from "@pairmill/core/internal";

/** Tokenizers compared on corpora. Plain JSON. */
export interface Evaluation {
  corpora: EvaluatedCorpus[];
  tokenizers: EvaluatedTokenizer[];
  /** The message of each warning, if there were any. */
  warnings?: string[];
}

/** What a corpus held. */
export interface EvaluatedCorpus {
  name: string;
  documents: number;
  bytes: number;
  /** Runs of characters that are not white space. */
  words: number;
  /** The text that it starts with. */
  sample: string;
}

/** How one tokenizer did. The curve and the lists are of all the corpora together. */
export interface EvaluatedTokenizer extends TokenLists {
  name: string;
  vocabSize: number;
  /** In the order of the corpora. */
  results: CorpusResult[];
  /** Its most tokens per byte on any corpus, divided by its fewest. 1 means that all cost the same. */
  costSpread: number;
  /** Its compression if it were cut down to smaller vocabularies. */
  curve: CurvePoint[];
}

/** How one tokenizer did on one corpus. */
export interface CorpusResult extends Metrics {
  /** The corpus's name. */
  corpus: string;
  /** The corpus's sample, in pieces of one token, or of several that share a character. */
  sample: { text: string; ids: number[] }[];
}
