// Tokens as coloured elements.
import { escapeControls } from "@pairmill/core";
import type { Piece, Token } from "../messages.ts";
import { span } from "./dom.ts";

/** style/tokens.css defines `--token-0` and so on. */
const COLOURS = 7;
const MAX_STRIPES = 32;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

/** A token keeps its colour as the vocabulary changes, unless its neighbour has the same. */
export function coloursOf(tokens: Token[]): string[] {
  let previous = -1;
  return tokens.map(({ id }) => {
    previous = (id % COLOURS === previous ? id + 3 : id) % COLOURS;
    return `var(--token-${previous})`;
  });
}

/** A character that several tokens share has a stripe for each. */
export function paintPiece({ text, from, to }: Piece, colours: string[]): HTMLElement {
  const element = span("");
  for (const part of escapeControls(text).split(/([\t\n])/)) {
    // The style sheet draws a sign before each of these, which copying leaves out.
    if (part === "\t" || part === "\n") element.append(span(part, part === "\t" ? "tab" : "break"));
    else if (part) element.append(part);
  }
  const own = colours.slice(from, Math.min(to, from + MAX_STRIPES));
  if (own.length === 1) element.style.backgroundColor = own[0];
  if (own.length > 1) {
    const stripes = own.map((colour, i) => `${colour} 0 ${(100 * (i + 1)) / own.length}%`);
    const side = RIGHT_TO_LEFT.test(text) ? "left" : "right";
    element.style.backgroundImage = `linear-gradient(to ${side}, ${stripes.join()})`;
  }
  return element;
}

export function paintChip(text: string, colour: string): HTMLElement {
  const element = span(text, "chip");
  element.style.backgroundColor = colour;
  return element;
}
