// From scores to merges. SentencePiece merges the neighbours whose piece has the highest score, and
// of equal ones the leftmost.
import { PairmillError } from "../error.ts";
import { quote, unsupported } from "../formats/fields.ts";
import { lastMerges } from "../formats/ranks.ts";
import type { Model } from "../tokenizer/model.ts";
import { type Piece, PieceType } from "./pieces.ts";

type Merge = [left: number, right: number, result: number];

/** `ranks` is there only if no order of the merges does what equal scores do. */
export function mergesOfPieces(pieces: readonly Piece[]): Pick<Model, "merges" | "ranks"> {
  const ranks = ranksOf(pieces);
  const triples = lastMerges(mergeablePieces(pieces), (id) => ranks[id]);
  const merges: Merge[] = [];
  for (let i = 0; i < triples.length; i += 3) merges.push(triples.slice(i, i + 3) as Merge);
  const lengthOf = (id: number): number => pieces[id].piece.length;
  merges.sort(([, , a], [, , b]) => ranks[a] - ranks[b] || lengthOf(b) - lengthOf(a));

  const unused = merges.find(([, , id]) => pieces[id].type === PieceType.Unused);
  if (unused) {
    const hint = "SentencePiece would form it and then take it apart: give it the type NORMAL";
    throw unsupported(`the piece ${quote(pieces[unused[2]].piece)}, of the type UNUSED,`, hint);
  }
  const inOrder = { merges: Uint32Array.from(merges.flat()) };
  if (tiesAreRuns(merges, ranks, pieces)) return inOrder;
  const firstOfRank = new Map(
    merges.map(([, , id], index) => [ranks[id], index] as const).reverse(),
  );
  return {
    ...inOrder,
    ranks: Uint32Array.from(merges, ([, , id]) => firstOfRank.get(ranks[id]) as number),
  };
}

/** Only a `.model` file can give two merges the same rank. */
export function refuseEqualScores({ ranks }: Model): void {
  if (!ranks) return;
  throw new PairmillError("UNSUPPORTED", "tokenizer.json cannot express pieces with equal scores", {
    hint: "use the .model file as it is, or give each of its pieces a score of its own",
  });
}

/** The text of each piece that merging starts from or may reach. */
export function mergeablePieces(pieces: readonly Piece[]): Model["tokens"] {
  const isMergeable = ({ type }: Piece): boolean =>
    type === PieceType.Normal || type === PieceType.Unused;
  const types = new Map(
    pieces.filter(({ piece }) => piece.length <= 2).map(({ piece, type }) => [piece, type]),
  );
  return pieces.map((entry) => {
    if (!isMergeable(entry)) return undefined;
    for (const char of entry.piece) {
      const type = types.get(char);
      // Such a character is taken before any merge.
      if (type === PieceType.UserDefined) return undefined;
      if (type === PieceType.Normal || char === entry.piece) continue;
      const problem = `the piece ${quote(entry.piece)}, whose character ${quote(char)} is no piece,`;
      throw unsupported(problem, "add that character to the model as a piece");
    }
    return entry.piece;
  });
}

/** For each id, how many different scores of longer pieces are higher than its own. */
function ranksOf(pieces: readonly Piece[]): Uint32Array {
  const ids = [...pieces.keys()].filter((id) => pieces[id].piece.length > 1);
  const order = (a: number, b: number): number => {
    const [first, second] = [pieces[a].score, pieces[b].score];
    // SentencePiece compares the bits, so 0 is above -0.
    return second - first || Number(Object.is(first, -0)) - Number(Object.is(second, -0));
  };
  ids.sort(order);
  const ranks = new Uint32Array(pieces.length);
  for (let i = 1; i < ids.length; i++) {
    ranks[ids[i]] = ranks[ids[i - 1]] + Number(order(ids[i - 1], ids[i]) !== 0);
  }
  return ranks;
}

/**
 * Whether the only ties are among runs of one character, as with the spaces of Llama 2 and Mistral.
 * There the leftmost pair is also the longest, so an order by length does the same, provided that
 * no earlier merge makes a run of that character, or waits for one.
 */
function tiesAreRuns(merges: Merge[], ranks: Uint32Array, pieces: readonly Piece[]): boolean {
  const runOf = (id: number): string => /^(.)\1+$/su.exec(pieces[id].piece)?.[1] ?? "";
  const tieRanks = new Map<string, number>();
  for (let i = 1; i < merges.length; i++) {
    const [a, b] = [merges[i - 1][2], merges[i][2]];
    if (ranks[a] !== ranks[b]) continue;
    if (runOf(a) === "" || runOf(a) !== runOf(b)) return false;
    tieRanks.set(runOf(a), ranks[a]);
  }
  const comesTooEarly = (merge: Merge): boolean =>
    merge.some((id) => ranks[merge[2]] < (tieRanks.get(runOf(id)) ?? 0));
  return tieRanks.size === 0 || !merges.some(comesTooEarly);
}
