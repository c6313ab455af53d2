import { formatCount } from "@pairmill/core";
import { BYTE_TOKENS, type View } from "../messages.ts";
import { byId, span } from "./dom.ts";

/** The element of each of a view's pieces, and of each of its tokens. */
interface Elements {
  pieces: HTMLElement[];
  ids: HTMLElement[];
}

/** Marks one token in the text and among the ids, and says what it is. */
export class Inspector {
  #view: Pick<View, "tokens" | "pieces"> = { tokens: [], pieces: [] };
  #elements: Elements = { pieces: [], ids: [] };
  #marked: HTMLElement[] = [];
  #index = -1;

  constructor() {
    byId("result").addEventListener("pointerover", ({ target }) => this.#pointAt(target as Node));
    for (const id of ["pieces", "ids"]) {
      byId(id).addEventListener("keydown", (event) => this.#step(event));
    }
  }

  watch(view: View, elements: Elements): void {
    this.#view = view;
    this.#elements = elements;
    this.#select(-1);
  }

  #pointAt(target: Node): void {
    const { pieces, ids } = this.#elements;
    const piece = this.#view.pieces[pieces.findIndex((element) => element.contains(target))];
    const index = piece && piece.from < piece.to ? piece.from : ids.indexOf(target as HTMLElement);
    if (index >= 0) this.#select(index);
  }

  #step(event: KeyboardEvent): void {
    const last = this.#view.tokens.length - 1;
    const moves: Record<string, number | undefined> = {
      ArrowLeft: this.#index - 1,
      ArrowRight: this.#index + 1,
      Home: 0,
      End: last,
    };
    const index = moves[event.key];
    if (index === undefined || event.altKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    this.#select(Math.min(Math.max(index, 0), last));
    const box = event.currentTarget as HTMLElement;
    this.#marked.find((element) => box.contains(element))?.scrollIntoView({ block: "nearest" });
  }

  #select(index: number): void {
    const { tokens, pieces } = this.#view;
    const elements = this.#elements;
    this.#index = index;
    for (const element of this.#marked) element.classList.remove("marked");
    if (index < 0) {
      this.#marked = [];
      byId("inspector").replaceChildren();
      return;
    }
    this.#marked = [
      ...elements.pieces.filter((_, i) => pieces[i].from <= index && index < pieces[i].to),
      elements.ids[index],
    ];
    for (const element of this.#marked) element.classList.add("marked");
    const { id, label, bytes } = tokens[index];
    const origin =
      id < BYTE_TOKENS
        ? "a single byte"
        : `${formatCount(bytes)} bytes, made by merge ${formatCount(id - BYTE_TOKENS + 1)}`;
    byId("inspector").replaceChildren(span(label, "chip"), ` is id ${id}: ${origin}`);
  }
}
