/** Asks again only once the last answer is in, so that fast typing or dragging builds up no backlog. */
export class OneAtATime {
  readonly #ask: () => void;
  readonly #element: HTMLElement;
  #state: "shown" | "awaited" | "outdated" = "shown";

  /** The element is marked as busy meanwhile. */
  constructor(element: HTMLElement, ask: () => void) {
    this.#element = element;
    this.#ask = ask;
  }

  refresh(): void {
    if (this.#state === "shown") this.#ask();
    this.#state = this.#state === "shown" ? "awaited" : "outdated";
    this.#element.setAttribute("aria-busy", "true");
  }

  ended(): void {
    const isOutdated = this.#state === "outdated";
    this.#state = "shown";
    this.#element.setAttribute("aria-busy", "false");
    if (isOutdated) this.refresh();
  }
}
