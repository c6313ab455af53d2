// An audit, and how the terminal and the page put it into words.
import type { AuditLists } from "@pairmill/core/internal";

/** A tokenizer's audit on some text. Plain JSON. */
export interface Audit extends AuditLists {
  vocabSize: number;
  /** What the text held. */
  documents: number;
  bytes: number;
  tokens: number;
  /** The limits that were applied. */
  minUses: number;
  minDocuments: number;
  /** The message of each warning. */
  warnings: string[];
}

export interface Finding {
  title: string;
  tokens: Audit["listed"];
  /** Completes "these tokens…". */
  meaning: string;
  advice: string;
}

export function findingsOf(audit: Audit): Finding[] {
  const { minUses, minDocuments } = audit;
  const byId = new Map(audit.listed.map((token) => [token.id, token]));
  const tokens = (ids: number[]): Audit["listed"] => ids.flatMap((id) => byId.get(id) ?? []);
  return [
    {
      title: "Unreachable",
      tokens: tokens(audit.unreachable),
      meaning: "come from no text at all",
      advice:
        "Remove them with `pairmill prune`. `pairmill train --base` adds only reachable ones.",
    },
    {
      title: "Unused",
      tokens: tokens(audit.unused),
      meaning: "never occur in this text",
      advice:
        "Add text that has them, or use `pairmill prune`, which keeps those that build others.",
    },
    {
      title: "Rare",
      tokens: tokens(audit.rare),
      meaning: minUses === 2 ? "occur only once" : `occur fewer than ${minUses} times`,
      advice: "Train a smaller vocabulary, or drop the rarest with `pairmill prune`.",
    },
    {
      title: "Few documents",
      // Those that are used most point at the document that did most harm.
      tokens: tokens(audit.fewDocuments).sort((a, b) => b.uses - a.uses),
      meaning: `occur in ${minDocuments === 2 ? "only one document" : `fewer than ${minDocuments} documents`}`,
      advice: "Filter those documents out, or cut long ones short, and train again.",
    },
    {
      title: "Partial characters",
      tokens: tokens(audit.partialCharacters),
      meaning: "hold part of a character",
      advice: "`pairmill train --whole-characters` leaves only those that build one character.",
    },
  ];
}
