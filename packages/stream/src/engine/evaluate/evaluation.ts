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
  /** Its most tokens per byte on any corpus, divided by its fewest. Scripts differ in bytes per letter, so `parity` is the fairer measure. */
  costSpread: number;
  /** Its compression if it were cut down to smaller vocabularies. */
  curve: CurvePoint[];
  /** Under `parallel`. */
  parity?: Parity;
}

/** What translations of one text cost, in tokens. */
export interface Parity {
  /** For each corpus, its tokens over those of the corpus that has the fewest. */
  costs: number[];
  /** The name of the corpus that has the most. */
  worst: string;
  /** The Gini coefficient of the costs: 0 if they are all equal. */
  gini: number;
}

/** How one tokenizer did on one corpus. */
export interface CorpusResult extends Metrics {
  /** The corpus's name. */
  corpus: string;
  /** Set if the ids of some document decode to another text, which makes the tokenizer look cheaper. */
  changesText?: boolean;
  /** The corpus's sample, in pieces of one token, or of several that share a character. */
  sample: { text: string; ids: number[] }[];
}
