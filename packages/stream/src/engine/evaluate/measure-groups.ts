import { PairmillError, type Tokenizer } from "@pairmill/core";
import { invalidOption, modelOf } from "@pairmill/core/internal";
import type { Corpus } from "../../corpus/open-corpus.ts";
import { type EncodedPart, encodeCorpus } from "../encode/encode-corpus.ts";
import type { Grouping } from "../encode/group-runs.ts";
import type { LocalRun } from "../run/run.ts";
import { TextStats } from "./text-stats.ts";

/** Each has a count for every id. This many hold all the languages of any benchmark. */
const MAX_GROUPS = 500;

/** What one tokenizer made of one group of documents. */
export interface GroupTally {
  /** As in `GroupRun`. */
  group: string | null;
  uses: Float64Array;
  changesText: boolean;
  /** Empty unless the grouping keeps the text. */
  text: TextStats;
}

/** Encodes a corpus once, and returns its groups by name, with the one that has none last. */
export async function measureGroups(
  [name, tokenizer]: readonly [string, Tokenizer],
  [corpusName, corpus]: readonly [string, Corpus],
  settings: { grouping: Grouping; allowSpecial: boolean },
  run: LocalRun,
  onPart: (part: EncodedPart) => void,
): Promise<GroupTally[]> {
  const ids = { dtype: "uint32", bosId: null, eosId: null } as const;
  const encoding = { model: modelOf(tokenizer), name, ...ids, ...settings };
  const tallies = new Map<string | null, GroupTally>();
  for await (const part of encodeCorpus(corpus, encoding, run)) {
    let at = 0;
    for (const { group, idCount, changesText, text } of part.runs) {
      const tally = tallies.get(group) ?? newTally(group, tokenizer.vocabSize);
      if (tallies.set(group, tally).size > MAX_GROUPS) throw tooMany(corpusName);
      countUses(part.ids.subarray(at, at + idCount), tally.uses);
      at += idCount;
      tally.changesText ||= changesText;
      if (text) tally.text.add(text, text.open);
    }
    onPart(part);
  }
  const { by } = settings.grouping;
  if (by !== null && tallies.size === 1 && tallies.has(null)) {
    const problem = `no record of ${corpusName} has a value for ${JSON.stringify(by)}`;
    const hint = "`pairmill inspect` lists the fields; to compare files, pass `byFile`";
    throw new PairmillError("INVALID_OPTION", problem, { hint });
  }
  return [...tallies.values()].sort(({ group: a }, { group: b }) =>
    a === null || (b !== null && a > b) ? 1 : -1,
  );
}

function newTally(group: string | null, vocabSize: number): GroupTally {
  return { group, uses: new Float64Array(vocabSize), changesText: false, text: new TextStats() };
}

function countUses(ids: ArrayLike<number>, uses: Float64Array): void {
  for (let i = 0; i < ids.length; i++) uses[ids[i]]++;
}

function tooMany(corpus: string): PairmillError {
  return invalidOption(
    `${corpus} falls into more than ${MAX_GROUPS} groups`,
    "group by a field that has fewer values, or keep some of them with `where`",
  );
}
