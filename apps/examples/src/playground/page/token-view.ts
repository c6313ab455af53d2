import { formatCount } from "@pairmill/core";
import type { SuperwordView, View } from "../messages.ts";
import { byId } from "./dom.ts";
import { Inspector } from "./inspector.ts";
import { coloursOf, paintChip, paintPiece } from "./paint.ts";

/** The coloured text, its ids and its figures. */
export class TokenView {
  readonly #inspector = new Inspector();

  showSuperwords({ tokens, pieces, tokenCount, superwords }: SuperwordView): void {
    const colours = coloursOf(tokens);
    byId("super-pieces").replaceChildren(...pieces.map((piece) => paintPiece(piece, colours)));
    byId("super-count").textContent =
      `${formatCount(tokenCount)} tokens, where the last ${formatCount(superwords)} merges may span words`;
  }

  show(view: View): void {
    const { tokens, tokenCount, textBytes, newest } = view;
    const colours = coloursOf(tokens);
    const pieces = view.pieces.map((piece) => paintPiece(piece, colours));
    const ids = tokens.map(({ id }, i) => paintChip(String(id), colours[i]));
    byId("pieces").replaceChildren(...pieces);
    // The spaces let the ids be copied.
    byId("ids").replaceChildren(...ids.flatMap((id) => [id, " "]));
    this.#inspector.watch(view, { pieces, ids });

    // A screen reader announces every write to this one, even of the same figure.
    const count = byId("token-count");
    if (count.textContent !== formatCount(tokenCount)) count.textContent = formatCount(tokenCount);
    byId("byte-count").textContent = formatCount(textBytes);
    byId("ratio").textContent = tokenCount > 0 ? (textBytes / tokenCount).toFixed(2) : "–";
    byId("cut-short").textContent =
      tokens.length < tokenCount
        ? `All of the text is counted, and its first ${formatCount(tokens.length)} tokens are shown.`
        : "";

    const newColours = coloursOf(newest);
    byId("newest").replaceChildren(
      ...newest.map(({ label }, i) => paintChip(label, newColours[i])),
    );
  }
}
