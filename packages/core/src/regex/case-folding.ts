import { FOLDINGS } from "../unicode/properties.generated.ts";
import { type CharSet, charsOf, has, union } from "./char-set.ts";

/** Characters that are equal when case is ignored. */
interface CaseGroup {
  /** What they fold to: "k" for k, K and the kelvin sign; "ss" for ß and ẞ. */
  folded: string;
  foldsToSeveral: boolean;
  members: number[];
}

let groups: CaseGroup[] | undefined;

function caseGroups(): CaseGroup[] {
  groups ??= FOLDINGS.split(" ").map((entry) => {
    const [folded, others] = entry.split(":");
    const foldsToSeveral = [...folded].length > 1;
    const members = Array.from(foldsToSeveral ? others : folded + others, codePointOf);
    return { folded, foldsToSeveral, members };
  });
  return groups;
}

function groupsIn(set: CharSet): CaseGroup[] {
  return caseGroups().filter(({ members }) => members.some((member) => has(set, member)));
}

/** The set, with every other case of its characters. */
export function withAllCases(set: CharSet): CharSet {
  const others = groupsIn(set).flatMap(({ members }) => members);
  return union([set, charsOf(String.fromCodePoint(...others))]);
}

export function foldCase(codePoint: number): string {
  const group = caseGroups().find(({ members }) => members.includes(codePoint));
  return group?.folded ?? String.fromCodePoint(codePoint);
}

/** A character of the set that folds to several characters, and its folding: ß and "ss". */
export function longFoldIn(set: CharSet): [string, string] | undefined {
  return describe(groupsIn(set).find((group) => group.foldsToSeveral));
}

/** The same pair, for a folding of several characters with which `folded` ends. */
export function longFoldEnding(folded: string): [string, string] | undefined {
  return describe(
    caseGroups().find((group) => group.foldsToSeveral && folded.endsWith(group.folded)),
  );
}

function describe(group: CaseGroup | undefined): [string, string] | undefined {
  return group && [String.fromCodePoint(group.members[0]), group.folded];
}

function codePointOf(char: string): number {
  return char.codePointAt(0) ?? 0;
}
