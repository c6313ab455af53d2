import { formatCount } from "@pairmill/core";
import { BYTE_TOKENS } from "../messages.ts";
import { byId } from "./dom.ts";

/** The vocabulary size. The slider is logarithmic, since the first merges change the most. */
export class SizeControl {
  readonly #slider = byId<HTMLInputElement>("slider");
  readonly #field = byId<HTMLInputElement>("size");
  #largest = BYTE_TOKENS;
  /** Kept while a small corpus cannot reach it, for the next one that can. */
  #wanted = 8192;

  constructor(onChange: () => void) {
    this.#slider.addEventListener("input", () => {
      const share = this.#slider.valueAsNumber / Number(this.#slider.max);
      this.#wanted = Math.round(BYTE_TOKENS * (this.#largest / BYTE_TOKENS) ** share);
      this.#showValue();
      onChange();
    });
    this.#field.addEventListener("change", () => {
      const typed = Math.round(this.#field.valueAsNumber);
      if (!Number.isNaN(typed)) this.#wanted = Math.max(BYTE_TOKENS, typed);
      this.#placeSlider();
      onChange();
    });
  }

  get value(): number {
    return Math.min(this.#wanted, this.#largest);
  }

  set largest(vocabSize: number) {
    this.#largest = vocabSize;
    this.#field.max = String(vocabSize);
    this.#slider.disabled = this.#field.disabled = vocabSize === BYTE_TOKENS;
    byId("largest").textContent =
      vocabSize === BYTE_TOKENS
        ? "No pair occurs twice: try more text"
        : `${formatCount(vocabSize)}: all that was learned`;
    this.#placeSlider();
  }

  #placeSlider(): void {
    const share = Math.log(this.value / BYTE_TOKENS) / Math.log(this.#largest / BYTE_TOKENS) || 0;
    this.#slider.valueAsNumber = share * Number(this.#slider.max);
    this.#showValue();
  }

  #showValue(): void {
    const slider = this.#slider;
    this.#field.valueAsNumber = this.value;
    slider.setAttribute("aria-valuetext", `${formatCount(this.value)} tokens`);
    slider.style.setProperty("--share", String(slider.valueAsNumber / Number(slider.max)));
  }
}
